#pragma once

#include <array>
#include <cstdint>

#include "worker/clump/copy_table.h"
#include "worker/clump/cuda/sources.cuh"
#include "worker/fields/far_retry_scan.h"

namespace dowser::clump::gpu {

// Far copies: one look-up for each word; see copy_table.h. A launch has one bundle. Open columns
// take a second table, of the copies that are clear at the head. With two parts, the bundle is
// from in_parts(), and each part has its own look-up in the one table.
template <class Rule, int kPartCount = 1>
class FarSource {
 public:
  static constexpr int kHeights = Rule::kHeights;
  static constexpr int kParts = kPartCount;
  static constexpr int kLookUps = kHeights * kParts;
  static_assert(kLookUps <= 2);

  static constexpr int kBlockWarps = kMoreWarps;
  static constexpr bool kStaggered = true;
  static constexpr int kStartRows = 16;
  static constexpr bool kRolled = false;
  static constexpr bool kHasRetries = true;
  static constexpr Kinship kKinship = Kinship::kFarCopies;

  // One more than a chunk's columns, so that a column's bins lie in different banks.
  static constexpr uint32_t kBinWords = 257;

  struct Setup {
    const bedrock::DrawJump* jumps;
    uint32_t bins;
    uint32_t second_part_bit;
    RowWalk::Factors factors;
  };

  // The table follows it.
  struct Shared : SharedJumps<kHeights> {
    std::array<uint64_t, kParts> corner_seeds;
    FarCopySet copy_set;

    __device__ uint32_t* table() { return reinterpret_cast<uint32_t*>(this + 1); }
    __device__ const uint32_t* table() const { return reinterpret_cast<const uint32_t*>(this + 1); }
  };

  __device__ static void share(const Setup& setup, const Bundle& bundle, Shared& shared) {
    shared.load(setup.jumps);
    const int copies = bundle.window_count / kParts;
    const uint32_t offset = bundle.seed_offset(lane_index());
    if (warp_index() == 0) {
      if (lane_index() < kParts) {
        shared.corner_seeds[lane_index()] =
            bedrock::chunk_seed(bundle.chunk_at(lane_index() * copies, 0, 0));
      }
      shared.table()[lane_index()] = offset;  // Just so that each lane can read them all.
      __syncwarp();
      shared.copy_set.fill(shared.table(), copies, lane_index(), kWarpLanes);
    }
    __syncthreads();
    const uint32_t used = kAllLanes >> (kWordBits - copies);
    for (uint32_t bin = warp_index(); bin < setup.bins; bin += kBlockWarps) {
      fill_bin(shared.table() + bin * kBinWords, used, [&](int column) {
        return bin_may_hold(bin, setup.bins, offset * shared.slopes[column]);
      });
      if constexpr (kHeights == 2) {
        fill_bin(shared.table() + (setup.bins + bin) * kBinWords, used, [&](int column) {
          return bin_may_be_clear_at_head(bin, setup.bins,
                                          offset * shared.slopes[bedrock::kMaxColumns + column]);
        });
      }
    }
  }

  __device__ static bedrock::UnretriedProbe<Rule> probe(const Setup&, const Shared& shared) {
    return {shared.jumps.data()};
  }

  __device__ FarSource(const Setup& setup, const Shared& shared, const LaneView& view)
      : setup_(setup), shared_(shared), chunk_x_(view.x >> 4), first_column_(view.x & kLaneWords) {}

  __device__ __forceinline__ void start_chunk(int32_t z) {
    const uint64_t seed = bedrock::quick_chunk_seed(chunk_x_, z >> 4);
#pragma unroll
    for (int look_up = 0; look_up < kLookUps; ++look_up) {
      const int height = look_up % kHeights;
      walks_[look_up] =
          RowWalk(&shared_.jumps[height * bedrock::kMaxColumns + first_column_],
                  (shared_.corner_seeds[look_up % kParts] + seed) ^ java::kMultiplier);
    }
    row_address_ = first_row_address();
  }

  __device__ __forceinline__ void next_row(int32_t /*z*/, LaneWords& words) {
#pragma unroll
    for (int look_up = 0; look_up < kLookUps; ++look_up) {
      const uint32_t row = row_address_ + 4 * (look_up % kHeights) * setup_.bins * kBinWords;
#pragma unroll
      for (int i = 0; i < kLaneWords; ++i) {
        const uint32_t address =
            bin_address(walks_[look_up].phase(setup_.factors, i), setup_.bins, 4 * kBinWords, row);
        const uint32_t word = load_shared(address + 4 * i);
        words[i] = look_up == 0    ? word
                   : kHeights == 2 ? words[i] & word
                                   : words[i] + word * setup_.second_part_bit;
      }
      walks_[look_up].next_row(setup_.factors);
    }
    row_address_ += 4 * 16;
  }

 private:
  // A lane answers for each copy. A store would hold up the loads after it, so 32 go together.
  template <class MayHold>
  __device__ __forceinline__ static void fill_bin(uint32_t* words, uint32_t used_copies,
                                                  MayHold may_hold) {
#pragma unroll 1
    for (int first = 0; first < 256; first += kWarpLanes) {
      uint32_t own = 0;
#pragma unroll
      for (int lane = 0; lane < kWarpLanes; ++lane) {
        const uint32_t word = __ballot_sync(kAllLanes, may_hold(first + lane));
        if (lane == lane_index()) own = word;
      }
      words[first + lane_index()] = own & used_copies;
    }
  }

  // In bytes, as bin_address() and load_shared() take it.
  __device__ uint32_t first_row_address() const {
    return static_cast<uint32_t>(__cvta_generic_to_shared(shared_.table() + first_column_));
  }

  // In PTX, since nvcc never finishes on a pointer made from an address that the loop carries.
  __device__ __forceinline__ static uint32_t load_shared(uint32_t address) {
    uint32_t word;
    asm("ld.shared.u32 %0, [%1];" : "=r"(word) : "r"(address));
    return word;
  }

  const Setup& setup_;
  const Shared& shared_;
  int32_t chunk_x_;
  int first_column_;
  uint32_t row_address_;
  std::array<RowWalk, kLookUps> walks_;
};

}  // namespace dowser::clump::gpu

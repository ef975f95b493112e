#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "worker/clump/cuda/sources.cuh"
#include "worker/clump/half_draws.h"

namespace dowser::clump::gpu {

// Bedrock from 1.18: windows i and i + 16 are drawn together; see half_draws.h. The hash does not
// depend on the seed, so windows that lie at one place share it.
template <DrawsHalves Rule>
class HashedSource {
 public:
  static constexpr int kBlockWarps = kWarps;
  static constexpr bool kStaggered = false;
  static constexpr int kStartRows = 2;
  static constexpr bool kRolled = true;
  static constexpr bool kHasRetries = false;
  static constexpr int kPairs = kWordBits / 2;
  static constexpr int kWidth = kStripWidth - (kLaneWords - 1);  // See first_column().

  using Halves = decltype(halves_of(std::declval<Rule>()));
  struct Pair {
    std::array<std::array<RowHash, 2>, 2> hashes;  // By the x term's sign, and by window.
    alignas(8) std::array<uint32_t, 2> zy_lows;
    typename Halves::Keys keys;
  };

  using Setup = Rule;
  struct Shared {
    std::array<std::array<Pair, kPairs>, kBlockWarps> pairs;
  };

  __device__ static void share(Setup, const Bundle&, Shared&) {}
  __device__ static Rule probe(Setup rule, const Shared&) { return rule; }

  __device__ static int32_t first_column(const Bundle& bundle, int32_t x) {
    const int32_t corner = bundle.windows[0].x;
    return start_of_signed_runs<kLaneWords>(corner + x) - corner;
  }

  __device__ HashedSource(Setup rule, Shared& shared, const LaneView& view)
      : rule_(rule),
        halves_(halves_of(rule)),
        pairs_(shared.pairs[warp_index()].data()),
        window_z_(view.bundle.windows[lane_index()].z),
        pair_count_(min(uniform(view.bundle.window_count), kPairs)) {
    const auto& windows = view.bundle.windows;
    at_one_place_ = __all_sync(
        kAllLanes, lane_index() >= view.bundle.window_count || window_z_ == windows[0].z);
    if (lane_index() < kPairs) {
      pairs_[lane_index()].keys =
          halves_.keys_of(windows[lane_index()].key, windows[lane_index() + kPairs].key);
    }
    // The shuffle changes nothing, but keeps the compiler from working them out again at each use.
#pragma unroll
    for (int i = 0; i < kLaneWords; ++i) {
      columns_[i] = __shfl_sync(kAllLanes, rule.column(windows[0].x + view.x + i), lane_index());
    }
    sign_ = columns_[0] >> 31;
  }

  __device__ void start_chunk(int32_t) {}

  __device__ __forceinline__ void next_row(int32_t z, LaneWords& words) {
    __syncwarp();
    Pair& own = pairs_[lane_index() % kPairs];
    const int side = lane_index() / kPairs;
    const uint64_t zy_term = rule_.row({}, window_z_ + z).zy_term;
    own.zy_lows[side] = static_cast<uint32_t>(zy_term);
    own.hashes[0][side] = RowHash::of(zy_term, false);
    own.hashes[1][side] = RowHash::of(zy_term, true);
    __syncwarp();
    if (at_one_place_) {
      std::array<uint64_t, kLaneWords> hashes;
#pragma unroll
      for (int i = 0; i < kLaneWords; ++i) hashes[i] = hash(pairs_[0], 0, i);
      draw(words, [&](const Pair& pair, int i) {
        return halves_.halves(pair.keys, hashes[i], hashes[i]);
      });
    } else {
      draw(words, [&](const Pair& pair, int i) {
        return halves_.halves(pair.keys, hash(pair, 0, i), hash(pair, 1, i));
      });
    }
  }

 private:
  __device__ __forceinline__ uint64_t hash(const Pair& pair, int side, int column) const {
    return pair.hashes[sign_][side](columns_[column] ^ pair.zy_lows[side]);
  }

  template <class HalvesAt>
  __device__ __forceinline__ void draw(LaneWords& words, HalvesAt halves_at) const {
    const uint32_t first_passing = halves_.passing.first() * 0x10001;
    words = {};
    uint32_t bits = 0x10001;
#pragma unroll 1
    for (int index = 0; index < pair_count_; ++index, bits *= 2) {
      const Pair& pair = pairs_[index];
#pragma unroll
      for (int i = 0; i < kLaneWords; ++i)
        words[i] |= halves_from(halves_at(pair, i), first_passing) & bits;
    }
  }

  Rule rule_;
  Halves halves_;
  Pair* pairs_;
  int32_t window_z_;
  int pair_count_;
  bool at_one_place_;
  std::array<uint32_t, kLaneWords> columns_;  // Their x terms.
  uint32_t sign_;
};

}  // namespace dowser::clump::gpu

#include "worker/fields/cpu/retry_sieve.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "worker/fields/cpu/retry_sieve.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace dowser::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<uint32_t, 16>;

constexpr uint32_t kBatchChunks = 64;
constexpr uint32_t kBatchMarks = kBatchChunks * kWordBits;

// The marks of some chunks of window 0, each followed by those of its copies.
using Marks = std::array<uint32_t, kBatchMarks>;

// Indices into Marks, with room for a vector past the last.
using Suspects = std::array<uint32_t, kBatchMarks + 16>;

// The compiler turns both loops into vector code for each target, once all calls are inlined.
[[gnu::flatten]] void find_marks(const std::array<uint64_t, kBatchChunks>& seeds,
                                 std::array<uint32_t, kWordBits> offsets, Marks& marks) {
  std::array<bedrock::CycleLocator, kBatchChunks> locators;
  for (uint32_t i = 0; i < kBatchChunks; ++i) {
    locators[i] = bedrock::CycleLocator(java::scramble(seeds[i]));
  }
  for (uint32_t i = 0; i < kBatchChunks; ++i) {
    for (uint32_t copy = 0; copy < kWordBits; ++copy) {
      const uint32_t high = (java::draw(seeds[i]) + offsets[copy]) ^ java::draw(java::kMultiplier);
      marks[i * kWordBits + copy] = locators[i].next_mark(high);
    }
  }
}

template <int kIndexShift, int kIndexBits, int kFirstShift, int kSecondShift>
HWY_INLINE hn::Mask<Words> passes(
    bedrock::MarkFilter<kIndexShift, kIndexBits, kFirstShift, kSecondShift> filter,
    const uint32_t* filter_words, hn::Vec<Words> marks) {
  const Words d;
  const auto index = hn::And(hn::ShiftRight<kIndexShift>(marks), hn::Set(d, filter.kWords - 1));
  const auto word =
      hn::GatherIndex(d, filter_words, hn::BitCast(hn::RebindToSigned<Words>(), index));
  const auto first = word >> hn::And(hn::ShiftRight<kFirstShift>(marks), hn::Set(d, 31));
  const auto second = word >> hn::And(hn::ShiftRight<kSecondShift>(marks), hn::Set(d, 31));
  return hn::TestBit(hn::And(first, second), hn::Set(d, 1));
}

size_t pass_coarse_filter(const bedrock::RetryTables& tables, const Marks& marks, uint32_t chunks,
                          uint32_t copies, Suspects& suspects) {
  const Words d;
  size_t count = 0;
  for (uint32_t chunk = 0; chunk < chunks; ++chunk) {
    for (uint32_t copy = 0; copy < copies; copy += hn::Lanes(d)) {
      const uint32_t first = chunk * kWordBits + copy;
      const auto passed =
          passes(bedrock::CoarseFilter(), tables.coarse_filter, hn::Load(d, &marks[first]));
      count += hn::CompressStore(hn::Iota(d, first), hn::And(passed, hn::FirstN(d, copies - copy)),
                                 d, &suspects[count]);
    }
  }
  return count;
}

size_t pass_fine_filter(const bedrock::RetryTables& tables, const Marks& marks, size_t count,
                        Suspects& suspects) {
  for (size_t i = 0; i < count; ++i) {
    __builtin_prefetch(&tables.fine_entry(marks[suspects[i]]));
  }
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    const uint32_t mark = marks[suspects[i]];
    suspects[kept] = suspects[i];
    kept += tables.fine_test(mark);
  }
  return kept;
}

}  // namespace

std::vector<RetriedChunk> sieve_run(const RetryScan& scan, const Bundle& bundle,
                                    const ChunkRun& run) {
  const auto chunk_at = [&](int window, uint32_t index) {
    return bundle.chunk_at(window, run.x_of(index), run.z_of(index));
  };
  std::array<uint32_t, kWordBits> offsets{};
  for (int copy = 0; copy < bundle.window_count; ++copy) offsets[copy] = bundle.seed_offset(copy);

  std::vector<RetriedChunk> found;
  std::array<uint64_t, kBatchChunks> seeds{};
  alignas(64) Marks marks;
  Suspects suspects;
  for (uint32_t first = run.first; first < run.end; first += kBatchChunks) {
    const uint32_t chunks = std::min(kBatchChunks, run.end - first);
    for (uint32_t i = 0; i < chunks; ++i) seeds[i] = bedrock::chunk_seed(chunk_at(0, first + i));
    find_marks(seeds, offsets, marks);
    size_t count = pass_coarse_filter(scan.tables, marks, chunks,
                                      static_cast<uint32_t>(bundle.window_count), suspects);
    count = pass_fine_filter(scan.tables, marks, count, suspects);
    for (size_t i = 0; i < count; ++i) {
      const auto window = static_cast<int>(suspects[i] % kWordBits);
      const Chunk chunk = chunk_at(window, first + suspects[i] / kWordBits);
      const uint64_t position = bedrock::cycle_position(bedrock::start_state(chunk));
      if (scan.tables.any_within(position, scan.last_step)) found.push_back({window, chunk});
    }
  }
  return found;
}

}  // namespace dowser::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dowser {

HWY_EXPORT(sieve_run);

std::vector<RetriedChunk> sieve_retries(const RetryScan& scan, const Bundle& bundle,
                                        const ChunkRun& run) {
  return HWY_DYNAMIC_DISPATCH(sieve_run)(scan, bundle, run);
}

}  // namespace dowser
#endif

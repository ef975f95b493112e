#include "worker/recover/cpu/loops.h"

#include <algorithm>
#include <array>
#include <bit>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "worker/recover/cpu/loops.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "core/world/simd/masks-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace dowser::recover::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using dowser::HWY_NAMESPACE::mask_bits;

constexpr uint32_t kBatch = 256;
constexpr uint32_t kSetWords = kColumns / 64;

// Which set of each clue a row takes, by the place of its first word among all the sieve's.
using SetPlace = uint16_t;

struct SetChoices {
  const SetPlace* first;
  size_t row_stride;
  size_t clue_stride;
};

HWY_INLINE SetPlace place_of(uint32_t clue, uint32_t sets_per_clue, uint32_t set) {
  return static_cast<SetPlace>((clue * sets_per_clue + set) * kSetWords);
}

static_assert(kMostSieveClues * NetherMatch::kSetsPerClue * kSetWords <= UINT16_MAX &&
              kMostSlimeClues * HalfDraw::kSetsPerClue * kSetWords <= UINT16_MAX);

using SetWords = hn::CappedTag<uint64_t, kSetWords>;

// As Sieve::sift(), for a vector's worth of a row: on most CPUs, all or half of it.
template <int kTolerance>
HWY_INLINE hn::Vec<SetWords> sift_words(const uint64_t* words, const SetPlace* choice,
                                        size_t clue_stride, uint32_t clue_count) {
  const SetWords d;
  auto no_miss = hn::Set(d, UINT64_MAX);
  auto one_miss = no_miss;
  auto two_misses = no_miss;
  auto three_misses = no_miss;
  const auto take = [&]() HWY_ATTR __attribute__((always_inline)) {
    const auto fits = hn::Load(d, words + *choice);
    three_misses = hn::OrAnd(two_misses, three_misses, fits);
    two_misses = hn::OrAnd(one_miss, two_misses, fits);
    one_miss = hn::OrAnd(no_miss, one_miss, fits);
    no_miss = hn::And(no_miss, fits);
    choice += clue_stride;
  };
  for (; clue_count >= 4; clue_count -= 4) take(), take(), take(), take();
  for (; clue_count > 0; --clue_count) take();
  if (kTolerance < 2) return kTolerance == 0 ? no_miss : one_miss;
  return kTolerance == 2 ? two_misses : three_misses;
}

// Writes the rows that have columns left to `kept`, and returns how many there are.
template <int kTolerance, class RowAt>
HWY_INLINE size_t find_kept_rows(Sieve sieve, SetChoices choices, size_t row_count, RowAt row_at,
                                 uint32_t* kept) {
  const SetWords d;
  size_t count = 0;
  for (size_t at = 0; at < row_count; ++at) {
    const uint32_t row = row_at(at);
    auto any = hn::Zero(d);
    for (size_t word = 0; word < kSetWords; word += hn::Lanes(d)) {
      any = hn::Or(any, sift_words<kTolerance>(reinterpret_cast<const uint64_t*>(sieve.sets) + word,
                                               choices.first + row * choices.row_stride,
                                               choices.clue_stride, sieve.clue_count));
    }
    kept[count] = row;
    count += hn::AllTrue(d, hn::Eq(any, hn::Zero(d))) ? 0 : 1;
  }
  return count;
}

// The first pass has no branch that is hard to foresee, and the second has few rows.
template <int kTolerance, class RowAt>
HWY_INLINE void sift_with(Sieve sieve, SetChoices choices, size_t row_count, RowAt row_at,
                          uint32_t* room, const SiftedRow& origin, std::vector<SiftedRow>& left) {
  const SetWords d;
  const size_t count = find_kept_rows<kTolerance>(sieve, choices, row_count, row_at, room);
  for (size_t at = 0; at < count; ++at) {
    SiftedRow& sifted = left.emplace_back(origin);
    sifted.row += room[at];
    for (size_t word = 0; word < kSetWords; word += hn::Lanes(d)) {
      hn::Store(sift_words<kTolerance>(reinterpret_cast<const uint64_t*>(sieve.sets) + word,
                                       choices.first + room[at] * choices.row_stride,
                                       choices.clue_stride, sieve.clue_count),
                d, &sifted.columns.words[word]);
    }
  }
}

template <class... Rest>
HWY_INLINE void sift(const Sieve& sieve, Rest&&... rest) {
  switch (sieve.tolerance) {
    case 0:
      return sift_with<0>(sieve, rest...);
    case 1:
      return sift_with<1>(sieve, rest...);
    case 2:
      return sift_with<2>(sieve, rest...);
    default:
      return sift_with<kMaxMistakes>(sieve, rest...);
  }
}

// A bit for each of 64 tops: whether few enough of the group's ranges rule it out.
HWY_INLINE uint64_t tops_in_range(const uint8_t* terms, size_t stride,
                                  const std::array<GroupRange, kSortingClues>& ranges,
                                  int tolerance) {
  const hn::CappedTag<uint8_t, 64> d;
  uint64_t bits = 0;
  for (size_t lane = 0; lane < 64; lane += hn::Lanes(d)) {
    auto misses = hn::Zero(d);
    for (size_t clue = 0; clue < kSortingClues; ++clue) {
      const auto sum =
          hn::Add(hn::LoadU(d, terms + clue * stride + lane), hn::Set(d, ranges[clue].offset));
      const auto excess = hn::SaturatedSub(sum, hn::Set(d, ranges[clue].most));
      misses = hn::Add(misses, hn::Min(excess, hn::Set(d, 1)));
    }
    const auto over = hn::SaturatedSub(misses, hn::Set(d, static_cast<uint8_t>(tolerance)));
    bits |= mask_bits(d, hn::Eq(over, hn::Zero(d))) << lane;
  }
  return bits;
}

// The compiler turns the loops of these three into vector code for each target.

[[gnu::flatten]] void choose_sets(HalfDraw draw, uint32_t clue, uint32_t first_row,
                                  SetPlace* HWY_RESTRICT places) {
  if (draw.odd) {
    std::fill_n(places, kBatch, place_of(clue, HalfDraw::kSetsPerClue, HalfDraw::kFullSet));
    return;
  }
  for (uint32_t row = 0; row < kBatch; ++row) {
    places[row] = place_of(clue, HalfDraw::kSetsPerClue, draw.set_of(first_row + row));
  }
}

[[gnu::flatten]] void find_key_words(const std::array<uint64_t, kBatch>& seeds,
                                     uint32_t* HWY_RESTRICT words) {
  for (uint32_t at = 0; at < kBatch; ++at) words[at] = key_word_of(seeds[at]);
}

[[gnu::flatten]] bool any_has_hash(const std::array<uint64_t, kBatch>& seeds, uint32_t low_word) {
  uint32_t count = 0;
  for (const uint64_t seed : seeds) {
    count += static_cast<uint32_t>(hashed_seed_of(seed)) == low_word ? 1 : 0;
  }
  return count != 0;
}

// As SeedRun::at(), by additions.
HWY_INLINE void list_seeds(SeedRun run, uint32_t first, std::array<uint64_t, kBatch>& seeds) {
  uint64_t high = run.high + first * run.high_step;
  uint64_t low = run.low + first * run.low_step;
  for (uint64_t& seed : seeds) {
    seed = (high & ~uint64_t{UINT32_MAX}) | low;
    high += run.high_step;
    low += run.low_step;
  }
}

}  // namespace

void sift_tops_with(const MatchTables& tables, Interval tops, Interval groups,
                    std::vector<SiftedRow>& left) {
  const NetherMatch& match = tables.view();
  const size_t count = tops.size();
  const auto first_top = static_cast<uint32_t>(tops.first);
  const size_t stride = (count + 63) / 64 * 64;
  std::vector<uint8_t> terms(kSortingClues * stride);
  for (size_t clue = 0; clue < kSortingClues; ++clue) {
    const uint32_t hash_top = tables.sorting_hash_tops()[clue];
    uint8_t* HWY_RESTRICT line = &terms[clue * stride];
    for (uint32_t row = 0; row < count; ++row) {
      line[row] = static_cast<uint8_t>(top_term(hash_top, first_top + row));
    }
  }
  const uint32_t clue_count = match.clue_count;
  std::vector<SetPlace> choices(count * clue_count);
  for (uint32_t row = 0; row < count; ++row) {
    for (uint32_t clue = 0; clue < clue_count; ++clue) {
      const uint32_t term = top_term(match.hash_tops[clue], first_top + row);
      choices[size_t{row} * clue_count + clue] =
          place_of(clue, NetherMatch::kSetsPerClue, term / NetherMatch::kTermsPerSet);
    }
  }

  constexpr size_t kAtOnce = 5;  // Rows are listed so many at a time, to spare a branch for each.
  constexpr uint64_t kLastBit = uint64_t{1} << 63;
  const size_t set_count = size_t{clue_count} * NetherMatch::kSetsPerClue;
  std::vector<uint32_t> rows(stride + kAtOnce);
  for (auto group = static_cast<uint32_t>(groups.first); group < groups.end; ++group) {
    const std::array<GroupRange, kSortingClues> ranges = tables.ranges_of(group);
    const Sieve sieve = match.sieve_of(group);
    uint32_t* end = rows.data();
    for (uint32_t first = 0; first < count; first += 64) {
      if (first / 64 < set_count) __builtin_prefetch(&sieve.sets[first / 64]);
      uint64_t bits = tops_in_range(&terms[first], stride, ranges, sieve.tolerance);
      uint32_t* next = end;
      end += std::popcount(bits);
      do {
        for (size_t at = 0; at < kAtOnce; ++at, bits &= bits - 1) {
          *next++ = first + std::countr_zero(bits | kLastBit);
        }
      } while (bits != 0);
    }
    while (end != rows.data() && end[-1] >= count) --end;
    sift(
        sieve, SetChoices{choices.data(), clue_count, 1}, static_cast<size_t>(end - rows.data()),
        [list = rows.data()](size_t at) { return list[at]; }, rows.data(),
        SiftedRow{{}, first_top, group}, left);
  }
}

void sift_slime_rows_with(const SlimeSieve& sieve, slime::Salt salt, Lift lift, uint32_t first_row,
                          std::vector<SiftedRow>& left) {
  std::array<SetPlace, kMostSlimeClues * kBatch> choices;
  std::array<uint32_t, kBatch> room;
  for (uint32_t first = first_row; first < first_row + Lift::kUnitRows; first += kBatch) {
    for (uint32_t clue = 0; clue < lift.clue_count; ++clue) {
      choose_sets(HalfDraw::of(sieve.terms[clue], salt, lift.low_part), clue, first,
                  &choices[size_t{clue} * kBatch]);
    }
    sift(
        sieve.sieve_of(lift), SetChoices{choices.data(), 1, kBatch}, size_t{kBatch},
        [](size_t at) { return static_cast<uint32_t>(at); }, room.data(), SiftedRow{{}, first, 0},
        left);
  }
}

void find_marked_with(const SeedRun& run, const KeyFilter& filter, std::vector<uint64_t>& found) {
  const hn::CappedTag<uint32_t, 16> d;
  const uint32_t* marks = filter.marks.data();
  alignas(64) std::array<uint64_t, kBatch> seeds;
  alignas(64) std::array<uint32_t, kBatch> words;
  for (uint32_t first = 0; first < SeedRun::kLength; first += kBatch) {
    list_seeds(run, first, seeds);
    find_key_words(seeds, words.data());
    for (size_t at = 0; at < kBatch; at += hn::Lanes(d)) {
      // As KeyFilter::mark_of().
      const auto word = hn::Load(d, &words[at]);
      const auto index = hn::And(hn::ShiftRight<2>(word), hn::Set(d, KeyFilter::kMarkWords - 1));
      const auto mark =
          hn::GatherIndex(d, marks, hn::BitCast(hn::RebindToSigned<decltype(d)>(), index)) >>
          hn::And(hn::ShiftRight<26>(word), hn::Set(d, 31));
      if (HWY_LIKELY(hn::AllFalse(d, hn::TestBit(mark, hn::Set(d, 1))))) continue;
      for (size_t lane = at; lane < at + hn::Lanes(d); ++lane) {
        if ((KeyFilter::mark_of(marks, words[lane]) & 1) != 0) found.push_back(seeds[lane]);
      }
    }
  }
}

void find_hashed_with(const SeedRun& run, uint64_t hashed_seed, std::vector<uint64_t>& found) {
  alignas(64) std::array<uint64_t, kBatch> seeds;
  for (uint32_t first = 0; first < SeedRun::kLength; first += kBatch) {
    list_seeds(run, first, seeds);
    if (any_has_hash(seeds, static_cast<uint32_t>(hashed_seed))) {
      found.insert(found.end(), seeds.begin(), seeds.end());
    }
  }
}

[[gnu::flatten]] int count_wrong_with(std::span<const PackedCell> cells, int depth, KeyPoint corner,
                                      uint32_t side) {
  return count_surely_wrong(cells, depth, corner, side);
}

}  // namespace dowser::recover::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dowser::recover {

HWY_EXPORT(sift_tops_with);
HWY_EXPORT(sift_slime_rows_with);
HWY_EXPORT(find_marked_with);
HWY_EXPORT(find_hashed_with);
HWY_EXPORT(count_wrong_with);

void sift_tops(const MatchTables& tables, Interval tops, Interval groups,
               std::vector<SiftedRow>& left) {
  HWY_DYNAMIC_DISPATCH(sift_tops_with)(tables, tops, groups, left);
}

void sift_slime_rows(const SlimeSieve& sieve, slime::Salt salt, Lift lift, uint32_t first_row,
                     std::vector<SiftedRow>& left) {
  HWY_DYNAMIC_DISPATCH(sift_slime_rows_with)(sieve, salt, lift, first_row, left);
}

void find_marked(const SeedRun& run, const KeyFilter& filter, std::vector<uint64_t>& seeds) {
  HWY_DYNAMIC_DISPATCH(find_marked_with)(run, filter, seeds);
}

void find_hashed(const SeedRun& run, uint64_t hashed_seed, std::vector<uint64_t>& seeds) {
  HWY_DYNAMIC_DISPATCH(find_hashed_with)(run, hashed_seed, seeds);
}

WrongCounter widest_wrong_counter() {
  return [](std::span<const PackedCell> cells, int depth, KeyPoint corner, uint32_t side) {
    return HWY_DYNAMIC_DISPATCH(count_wrong_with)(cells, depth, corner, side);
  };
}

}  // namespace dowser::recover
#endif

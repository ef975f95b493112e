#include "worker/pattern/cpu/sweep.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

#include "core/finders/pattern/confirm.h"
#include "core/world/simd/columns.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "worker/pattern/cpu/sweep.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "core/world/simd/draws-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace dowser::pattern::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
namespace simd = slime::HWY_NAMESPACE;

using Lanes = hn::CappedTag<uint32_t, kLineCopies>;
using Vector = hn::Vec<Lanes>;

constexpr size_t kLanes = hn::MaxLanes(Lanes());
constexpr size_t kGroupVectors = 4;  // Columns are matched in groups, which share the branches.
constexpr size_t kGroupColumns = kGroupVectors * kLanes;
constexpr size_t kMaxColumns = kMaxSweepPatches * kPatchColumns + kGroupColumns;

// PortableScreen, with a lane for each copy.
class VectorScreen {
 public:
  VectorScreen(slime::Salt salt, const ScreenDraws& draws)
      : scramble_(slime::upper_scramble(salt)) {
    const Lanes d;
    for (uint32_t i = 0; i < kScreenProbes; ++i) {
      const slime::CopyDraws& each = draws[i];
      from_lower_[i] = each.from_lower - each.top(salt, 0) % 2;
      for (uint32_t first = 0; first < kLineCopies; first += kLanes) {
        const Vector squares = upper_halves(each.square, each.square_step, first);
        const Vector moving = hn::Add(hn::Mul(squares, hn::Set(d, each.square_weight)),
                                      upper_halves(each.linear, each.linear_step, first));
        uppers_[i][first / kLanes] = hn::Add(moving, hn::Set(d, each.fixed_upper));
      }
    }
  }

  Screened operator()(const ScreenShifts& shifts) const {
    const Lanes d;
    uint32_t passed = 0;
    Vector highest_top = hn::Zero(d);
    for (uint32_t first = 0; first < kLineCopies; first += kLanes) {
      Vector highest_fifth = hn::Zero(d);
      for (uint32_t i = 0; i < kScreenProbes; ++i) {
        const Vector upper = hn::Add(uppers_[i][first / kLanes], hn::Set(d, shifts[i]));
        const Vector top = hn::Add(hn::Mul(hn::Xor(upper, hn::Set(d, scramble_)),
                                           hn::Set(d, static_cast<uint32_t>(java::kMultiplier))),
                                   hn::Set(d, from_lower_[i]));
        highest_top = hn::Max(highest_top, top);
        highest_fifth = hn::Max(highest_fifth, hn::Mul(top, hn::Set(d, slime::kInverseOfFive)));
      }
      passed |= simd::mask_bits(d, hn::Lt(highest_fifth, hn::Set(d, UINT32_MAX / 5 + 1))) << first;
    }
    return {passed, simd::any_retried(d, highest_top)};
  }

 private:
  static Vector upper_halves(uint32_t product, uint32_t step, uint32_t first_copy) {
    const Lanes d;
    const Vector products =
        hn::Add(hn::Set(d, product), hn::Mul(hn::Set(d, step), hn::Iota(d, first_copy)));
    return hn::BitCast(d, hn::ShiftRight<16>(hn::BitCast(hn::RebindToSigned<Lanes>(), products)));
  }

  Vector uppers_[kScreenProbes][kLineCopies / kLanes];
  uint32_t from_lower_[kScreenProbes];
  uint32_t scramble_;
};

// The words of 32 rows, and of the 32 after them.
struct WordRows {
  const uint32_t* words;
  const uint32_t* next_words;

  // What a probe sees from the positions of a vector of columns.
  Vector seen_by(Probe probe, size_t column) const {
    const Lanes d;
    const Vector own = hn::LoadU(d, words + column + probe.dx);
    if (probe.dz == 0) return own;
    const Vector next = hn::LoadU(d, next_words + column + probe.dx);
    return hn::Or(hn::Shr(own, hn::Set(d, probe.dz)),
                  hn::Shl(next, hn::Set(d, kWordRows - probe.dz)));
  }
};

// The words in which something matched.
struct Matches {
  size_t count = 0;
  uint32_t columns[kMaxColumns];
  uint32_t bits[kMaxColumns];
};

// With kSieve, a match is a position whose probes all see the same bit; with kDirect, one whose
// probes all see the bit that they demand. Columns past `column_count` may hold anything.
template <Method kMethod>
HWY_NOINLINE void match(std::span<const Probe> probes, WordRows rows, size_t column_count,
                        uint32_t position_bits, Matches& matches) {
  // So many probes leave most groups with nothing, so that the first check is well predicted.
  constexpr size_t kUncheckedProbes = kMethod == Method::kSieve ? 14 : 4;
  const Lanes d;
  matches.count = 0;
  for (size_t first = 0; first < column_count; first += kGroupColumns) {
    Vector alive[kGroupVectors];
    Vector wanted[kGroupVectors];
    for (size_t i = 0; i < kGroupVectors; ++i) {
      alive[i] = hn::Set(d, position_bits);
      if constexpr (kMethod == Method::kSieve)
        wanted[i] = rows.seen_by(probes[0], first + i * kLanes);
    }
    bool any_alive = true;
    for (size_t index = kMethod == Method::kSieve ? 1 : 0; index < probes.size() && any_alive;
         ++index) {
      const Probe probe = probes[index];
      Vector any = hn::Zero(d);
      for (size_t i = 0; i < kGroupVectors; ++i) {
        if constexpr (kMethod == Method::kDirect) wanted[i] = hn::Set(d, probe.set ? ~0U : 0);
        alive[i] =
            hn::AndNot(hn::Xor(rows.seen_by(probe, first + i * kLanes), wanted[i]), alive[i]);
      }
      if (index < kUncheckedProbes) continue;
      for (const Vector& each : alive) any = hn::Or(any, each);
      any_alive = !hn::AllTrue(d, hn::Eq(any, hn::Zero(d)));
    }
    if (!any_alive) continue;
    for (size_t i = 0; i < kGroupVectors; ++i) {
      const Vector columns = hn::Iota(d, static_cast<uint32_t>(first + i * kLanes));
      const auto found =
          hn::AndNot(hn::Eq(alive[i], hn::Zero(d)),
                     hn::Lt(columns, hn::Set(d, static_cast<uint32_t>(column_count))));
      hn::CompressStore(columns, found, d, matches.columns + matches.count);
      matches.count += hn::CompressStore(alive[i], found, d, matches.bits + matches.count);
    }
  }
}

// `first` is bit 0 of column 0, here and below.
HWY_INLINE void confirm_matches(const Query& query, const Slab& slab, const Candidate& first,
                                const Matches& matches, HitSink& sink) {
  for (size_t i = 0; i < matches.count; ++i) {
    for_each_bit(matches.bits[i], [&](uint32_t bit) HWY_ATTR {
      const Candidate candidate{first.seed, first.column + matches.columns[i], first.row + bit,
                                first.orientation};
      confirm_copies<VectorScreen>(query, slab, candidate, sink);
    });
  }
}

// Where hits are many, the cut-off soon turns away whole rows of words, which are only counted.
HWY_INLINE void report_matches(const Hit& first, Cell last, const Matches& matches, HitSink& sink) {
  if (!sink.ranker.may_admit(first, last)) {
    uint64_t count = 0;
    for (size_t i = 0; i < matches.count; ++i) count += count_bits(matches.bits[i]);
    sink.tally += count;
    return;
  }
  for (size_t i = 0; i < matches.count; ++i) {
    report_word(moved(first, slime::Along::kX, matches.columns[i]), matches.bits[i], sink);
  }
}

// Walks down the band, with the field's words for two runs of 32 rows at hand.
template <Method kMethod>
HWY_INLINE void sweep_band(const Field& field, const Query& query, const Slab& slab,
                           const BandColumns& columns, HitSink& sink) {
  const size_t position_columns = columns.end - columns.first;
  const size_t field_columns = position_columns + slab.reach.x;
  const int64_t first_x = slab.x.at(columns.first);
  uint32_t x_bits[kMaxColumns];
  for (size_t column = 0; kMethod == Method::kSieve && column < field_columns; ++column) {
    x_bits[column] = slime::parity_bits(slime::x_term(first_x + static_cast<int64_t>(column)));
  }
  const auto fill = [&](Word word, uint32_t* words) {
    const int64_t seed = query.seed(slab.seeds.first + word.seed);
    const Cell first{first_x, slab.z.at(word.first_row)};
    if constexpr (kMethod == Method::kSieve) {
      fill_parity_columns(query.salt, seed, first.z, {x_bits, field_columns},
                          {words, field_columns});
    } else {
      fill_columns(field, seed, first, {words, field_columns});
    }
  };

  HWY_ALIGN uint32_t buffers[2][kMaxColumns];
  for (uint32_t* buffer : buffers) std::fill_n(buffer, field_columns + kGroupColumns, 0);
  uint32_t* words = buffers[0];
  uint32_t* next_words = buffers[1];
  bool have_next = false;
  Matches matches;
  for (uint32_t lane = 0; lane < kBandWords; ++lane) {
    const Word word = slab.word(columns.band, lane);
    const uint32_t position_bits = slab.position_bits(word);
    const bool have_own = std::exchange(have_next, false);
    if (position_bits == 0) continue;
    std::swap(words, next_words);
    if (!have_own) fill(word, words);
    have_next = highest_bit(position_bits) + slab.reach.z >= kWordRows;
    if (have_next) fill({word.seed, word.first_row + kWordRows}, next_words);

    for (uint32_t orientation = 0; orientation < query.orientation_count; ++orientation) {
      const size_t probe_count =
          kMethod == Method::kSieve ? query.set_probe_count : query.probe_count;
      match<kMethod>({query.probes_of(orientation), probe_count}, {words, next_words},
                     position_columns, position_bits, matches);
      const Candidate first{word.seed, columns.first, word.first_row, orientation};
      if constexpr (kMethod == Method::kSieve) {
        confirm_matches(query, slab, first, matches, sink);
      } else {
        const Cell last{slab.x.at(columns.end - 1),
                        slab.z.at(word.first_row + highest_bit(position_bits))};
        report_matches(hit_at(query, slab, first), last, matches, sink);
      }
    }
  }
}

}  // namespace

// Flattened, so that the arithmetic shared with the GPU is compiled for this instruction set too.
HWY_FLATTEN void sweep_simd(const PatternPlan& plan, const Query& query, const Slab& slab,
                            const BandColumns& columns, HitSink& sink) {
  if (plan.method() == Method::kSieve) {
    sweep_band<Method::kSieve>(plan.field(), query, slab, columns, sink);
  } else {
    sweep_band<Method::kDirect>(plan.field(), query, slab, columns, sink);
  }
}

}  // namespace dowser::pattern::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dowser::pattern {

HWY_EXPORT(sweep_simd);

void sweep(const PatternPlan& plan, const Query& query, const Slab& slab,
           const BandColumns& columns, HitSink& sink) {
  HWY_DYNAMIC_DISPATCH(sweep_simd)(plan, query, slab, columns, sink);
}

}  // namespace dowser::pattern
#endif

#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "core/base/portable.h"
#include "core/world/bedrock/columns.h"

// The nether up to 1.12 for a GPU, as next_old_nether_column() draws it.
//
// A column's roof takes one step for each hit and two for each miss, so each draw depends on those
// before it. Here the generator does not step along. A draw is one product of the column's state
// and a factor that the misses so far pick from a table.
//
// That needs a generator with no increment. If s becomes M s + 11, then t = 4 s + c becomes M t
// modulo 2^50, where c (M - 1) / 4 = 11. States are scaled by 2^13, so that the high word of t - c
// is the draw, with one bit too many on top.
namespace dowser::clump {

// Modulo 2^64.
DOWSER_HD constexpr uint64_t wrapped_power(uint64_t base, uint64_t exponent) {
  uint64_t product = 1;
  for (; exponent != 0; exponent /= 2, base *= base) product *= exponent % 2 != 0 ? base : 1;
  return product;
}

enum class NetherLayer { kRoof, kFloor, kOpenColumns };

class NetherWalk {
 public:
  // For the roof's third and fourth draws and the next column, by the number of misses.
  struct alignas(8) Factor {
    uint32_t low;
    uint32_t high;

    DOWSER_HD uint64_t whole() const { return uint64_t{high} << 32 | low; }
  };
  using Factors = std::array<std::array<Factor, 5>, 3>;

  // M to that power, modulo 2^64. The odd numbers there have an order that divides 2^62.
  DOWSER_HD static constexpr Factor factor_of(int64_t steps) {
    const uint64_t factor = wrapped_power(java::kMultiplier, static_cast<uint64_t>(steps));
    return {static_cast<uint32_t>(factor), static_cast<uint32_t>(factor >> 32)};
  }

  static constexpr int kScaleBits = 13;
  static constexpr int kBottomBits = 32 - kScaleBits;  // Those of a state that lie below its draw.

  // A factor that needs no look-up, and so may come in three parts.
  struct FixedFactor {
    static constexpr float kBottomScale = 0x1p100F;

    uint32_t low;
    uint32_t upper;  // What lies above the bottom bits.
    float bottom;    // Times kBottomScale.

    DOWSER_HD static constexpr FixedFactor of(int64_t steps) {
      const Factor factor = factor_of(steps);
      return {factor.low, factor.high << kScaleBits | factor.low >> kBottomBits,
              static_cast<float>(factor.low % (1U << kBottomBits)) * kBottomScale};
    }
  };

  DOWSER_HD static constexpr Factors factors() {
    Factors table{};
    for (int misses = 0; misses < 5; ++misses) {
      table[0][misses] = factor_of(2 + misses);
      table[1][misses] = factor_of(3 + misses);
      table[2][misses] = factor_of(bedrock::kOldNetherLeastColumnSteps + misses);
    }
    return table;
  }

  DOWSER_HD explicit NetherWalk(Chunk chunk)
      : state_((bedrock::old_nether_first_state(chunk).whole() << 15) + offset()) {}

  // Whether the next column is set.
  template <NetherLayer kLayer>
  DOWSER_HD bool next(const Factors& table) {
    constexpr FixedFactor kOneStep = FixedFactor::of(1);
    constexpr FixedFactor kTwoSteps = FixedFactor::of(2);
    const bool first_hit = !is_multiple_of_five(static_cast<uint32_t>((state_ - offset()) >> 32));
    Misses misses(first_hit);
    const FixedFactor to_second{first_hit ? kOneStep.low : kTwoSteps.low,
                                first_hit ? kOneStep.upper : kTwoSteps.upper,
                                first_hit ? kOneStep.bottom : kTwoSteps.bottom};
    misses.count_from(bedrock::landing_of(draw(to_second)), bedrock::fifths_reaching(2));
    misses.count_from(bedrock::landing_of(draw(misses.pick(table[0]))),
                      bedrock::fifths_reaching(3));
    const uint32_t sparse_phase = bedrock::phase_of(draw(misses.pick(table[1])));
    misses.count_from(sparse_phase, bedrock::kLastBedrockPhase + 1);
    state_ = multiply_add_long(state_, misses.pick(table[2]).whole(), 0);

    // The floor's draws lie a fixed way before the next column.
    constexpr FixedFactor kToSparse = FixedFactor::of(-16);
    constexpr FixedFactor kToHead = FixedFactor::of(-12);
    constexpr FixedFactor kToFeet = FixedFactor::of(-10);
    if constexpr (kLayer == NetherLayer::kRoof) return sparse_phase <= bedrock::kLastBedrockPhase;
    if constexpr (kLayer == NetherLayer::kFloor) return is_sparse_bedrock(draw(kToSparse));
    const bool at_head = bedrock::reaches_depth(draw(kToHead), 2);
    return is_multiple_of_five(draw(kToFeet)) && !at_head;
  }

 private:
  // They are kept as an offset in bytes, which saves a GPU two instructions for each draw.
  class Misses {
   public:
    DOWSER_HD explicit Misses(bool first_hit) : bytes_(first_hit ? 0 : sizeof(Factor)) {}

    DOWSER_HD void count_from(uint32_t value, uint32_t first_miss) {
#ifdef __CUDA_ARCH__
      asm("{.reg .pred miss; setp.ge.u32 miss, %1, %2; @miss add.u32 %0, %0, 8;}"
          : "+r"(bytes_)
          : "r"(value), "r"(first_miss));
#else
      if (value >= first_miss) bytes_ += sizeof(Factor);
#endif
    }

    DOWSER_HD Factor pick(const std::array<Factor, 5>& factors) const {
      return *reinterpret_cast<const Factor*>(reinterpret_cast<const char*>(&factors) + bytes_);
    }

   private:
    uint32_t bytes_;
  };

  // c, scaled.
  DOWSER_HD static constexpr uint64_t offset() {
    constexpr uint64_t kOffset =
        java::kIncrement * wrapped_power((java::kMultiplier - 1) / 4, UINT64_MAX);
    return kOffset << kScaleBits;
  }

  // Both double the draw, which drops the bit too many.
  DOWSER_HD static bool is_multiple_of_five(uint32_t draw) {
    return draw * bedrock::kPhasePerDraw <= bedrock::kFifth;
  }
  DOWSER_HD static bool is_sparse_bedrock(uint32_t draw) {
    return bedrock::phase_of(draw) <= bedrock::kLastBedrockPhase;
  }

  DOWSER_HD uint32_t draw(Factor factor) const {
    return static_cast<uint32_t>(multiply_add_long(state_, factor.whole(), 0 - offset()) >> 32);
  }

  // The same without the wide product, which takes a GPU's busiest pipe twice as long as another.
  DOWSER_HD uint32_t draw(FixedFactor factor) const {
    const uint32_t bottom = static_cast<uint32_t>(state_) >> kScaleBits;
    const uint32_t sum = multiply_add(bottom, factor.upper, from_bottoms(bottom, factor.bottom));
    return multiply_add(static_cast<uint32_t>(state_ >> 32), factor.low, sum);
  }

  // What a draw gets from the product of the bottom bits, less c. Its top bit means nothing.
  //
  // A GPU works it out in floats, and exactly. The product has 38 bits, of which the top 19 are
  // wanted, and rounding down to 24 keeps those. It is then added to the float whose bits are the
  // high word of -c, so scaled that rounding down again drops the others.
  DOWSER_HD static uint32_t from_bottoms(uint32_t bottom, float factor) {
    constexpr uint32_t kLow = static_cast<uint32_t>(0 - offset()) >> kScaleBits;
    constexpr uint32_t kHigh = static_cast<uint32_t>((0 - offset()) >> 32) & INT32_MAX;
#ifdef __CUDA_ARCH__
    static_assert(kHigh >> 23 == (kHigh + (2 << kBottomBits)) >> 23, "The last place must stay.");
    constexpr float kUnit = 0x1p-149F * FixedFactor::kBottomScale;  // `bottom` is a subnormal.
    constexpr float kBase = std::bit_cast<float>(kHigh);
    constexpr float kLastPlace = std::bit_cast<float>(kHigh + 1) - kBase;
    float sum;
    // In PTX, so that no compiler flag can flush the subnormal to zero.
    asm("fma.rm.f32 %0, %1, %2, %3; fma.rm.f32 %0, %0, %4, %5;"
        : "=&f"(sum)
        : "f"(__uint_as_float(bottom)), "f"(factor), "f"(kLow * kUnit),
          "f"(kLastPlace / (kUnit * (1 << kBottomBits))), "f"(kBase));
    return __float_as_uint(sum);
#else
    const auto whole_factor = static_cast<uint64_t>(factor / FixedFactor::kBottomScale);
    return kHigh + static_cast<uint32_t>((bottom * whole_factor + kLow) >> kBottomBits);
#endif
  }

  uint64_t state_;
};

}  // namespace dowser::clump

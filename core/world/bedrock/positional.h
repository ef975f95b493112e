#pragma once

#include <cstdint>

#include "core/base/portable.h"
#include "core/world/bedrock/version.h"
#include "core/world/geometry.h"
#include "core/world/java_random.h"
#include "core/world/key.h"

// Bedrock from 1.18, where each block draws 24 bits from the seed and its own position.
namespace dowser::bedrock {

// At `depth` 1 to 4 above the bottom of a gradient, the floor is bedrock when the draw is below
// this, and the roof when it is not: 2^24 times the float 1 - depth / 5, rounded up.
DOWSER_HD constexpr uint32_t draw_limit(int depth) {
  return ((5 - static_cast<uint32_t>(depth)) * (1U << 24) + 4) / 5;
}

DOWSER_HD constexpr int32_t hash_x_term(int64_t x) {
  return static_cast<int32_t>(static_cast<uint32_t>(x) * 3129871U);
}

DOWSER_HD constexpr uint64_t hash_zy_term(int64_t z, int y) {
  return static_cast<uint64_t>((z * 116129781) ^ y);
}

inline constexpr uint32_t kHashSquare = 42317861;
inline constexpr uint32_t kHashLinear = 11;

DOWSER_HD uint64_t unshifted_hash(int32_t x_term, uint64_t zy_term) {
  const uint64_t mixed = static_cast<uint64_t>(int64_t{x_term}) ^ zy_term;
#ifdef __CUDA_ARCH__
  // By halves it takes one multiplication fewer: the high half only adds itself times the slope
  // that the quadratic has at the low half. In PTX, since nvcc would put the multiplication back.
  uint64_t hash;
  asm("{ .reg .u32 low, high, factor_low, factor_high, slope, hash_low, hash_high;"
      "  mov.b64 {low, high}, %1;"
      "  mad.lo.cc.u32 factor_low, low, 42317861, 11;"
      "  madc.hi.u32 factor_high, low, 42317861, 0;"
      "  add.u32 slope, factor_low, -11;"
      "  add.u32 slope, slope, factor_low;"
      "  mul.wide.u32 %0, factor_low, low;"
      "  mov.b64 {hash_low, hash_high}, %0;"
      "  mad.lo.u32 hash_high, factor_high, low, hash_high;"
      "  mad.lo.u32 hash_high, high, slope, hash_high;"
      "  mov.b64 %0, {hash_low, hash_high}; }"
      : "=l"(hash)
      : "l"(mixed));
  return hash;
#else
  return (mixed * kHashSquare + kHashLinear) * mixed;
#endif
}

DOWSER_HD uint64_t position_hash(Block block, int y) {
  const uint64_t hash = unshifted_hash(hash_x_term(block.x), hash_zy_term(block.z, y));
  return static_cast<uint64_t>(static_cast<int64_t>(hash) >> 16);
}

// Xoroshiro128++. The game replaces a state of all zeros, which would never leave zero.
class Xoroshiro {
 public:
  static constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  static constexpr uint64_t kSilverRatio = 0x6A09E667F3BCC909;

  DOWSER_HD constexpr Xoroshiro(uint64_t low, uint64_t high)
      : low_((low | high) == 0 ? kGoldenRatio : low),
        high_((low | high) == 0 ? kSilverRatio : high) {}

  DOWSER_HD constexpr uint64_t next() {
    const uint64_t output = rotated(low_ + high_, 17) + low_;
    const uint64_t mixed = low_ ^ high_;
    low_ = rotated(low_, 49) ^ mixed ^ (mixed << 21);
    high_ = rotated(mixed, 28);
    return output;
  }

 private:
  DOWSER_HD static constexpr uint64_t rotated(uint64_t value, int left) {
    return (value << left) | (value >> (64 - left));
  }

  uint64_t low_;
  uint64_t high_;
};

// The y that goes into the hash. Old Paper put one in for a whole surface.
constexpr int hashed_y(Surface surface, int y, bool old_paper) {
  if (!old_paper) return y;
  return surface == Surface::kNetherRoof ? 122 : solid_y(Era::kFrom1_18, surface);
}

DOWSER_HD constexpr uint64_t splitmix_finish(uint64_t value) {
  value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
  value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
  return value ^ (value >> 31);
}

DOWSER_HD constexpr Key overworld_key(int64_t seed) {
  constexpr Key kNameMd5{0xBBF7928B7BF1D285, 0xC4DC7CF90E1B3B94};  // "minecraft:bedrock_floor"
  const uint64_t widened = static_cast<uint64_t>(seed) ^ Xoroshiro::kSilverRatio;
  Xoroshiro world(splitmix_finish(widened), splitmix_finish(widened + Xoroshiro::kGoldenRatio));
  const Key forked{world.next(), world.next()};
  Xoroshiro named(forked.low ^ kNameMd5.low, forked.high ^ kNameMd5.high);
  return {named.next(), named.next()};
}

DOWSER_HD constexpr Key nether_key(int64_t seed, Surface surface) {
  // Java's hashes of "minecraft:bedrock_roof" and "minecraft:bedrock_floor".
  const uint64_t name_hash = surface == Surface::kNetherRoof ? 343340730 : 2042456806;
  const uint64_t forked = java::Random(static_cast<uint64_t>(seed)).next_long();
  return {java::Random(forked ^ name_hash).next_long(), 0};
}

DOWSER_HD constexpr uint32_t overworld_draw(Key key, uint64_t hash) {
  return static_cast<uint32_t>(Xoroshiro(key.low ^ hash, key.high).next() >> 40);
}

DOWSER_HD constexpr uint32_t nether_draw(Key key, uint64_t hash) {
  return static_cast<uint32_t>(java::Random(key.low ^ hash).next_state() >> 24);
}

}  // namespace dowser::bedrock

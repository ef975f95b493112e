#pragma once

#include <cstdint>

#include "core/portable.h"
#include "worker/cuda/density/warp.h"

namespace dowser::density::gpu {

// Makes a word of 32 range tests: bit b is set if the top half of a number is at most kMostHalf.
// `biased(b)` gives that number plus kBias, which a multiply-add includes for free.
//
// An integer compare and shift would be two instructions on the busiest pipe. This takes one and a
// half, mostly on an idle one, by reading two top halves as a pair of half-precision numbers. The
// bias moves the range to end at infinity, so all other halves are less, negative or NaN. A
// saturating multiply-add turns those into 0 and the range into 1, and another collects the bits.
template <uint32_t kMostHalf>
struct RangeMarker {
  static constexpr uint32_t kInfinity = 0x7C00;
  static constexpr uint32_t kLeast = kInfinity - kMostHalf;
  static constexpr uint32_t kBias = kLeast << 16;

  template <class Biased>
  DOWSER_HD static uint32_t word(Biased biased) {
#ifdef __CUDA_ARCH__
    // Scaled to whole numbers, the half below the range is 1024 plus its ten low bits.
    constexpr uint32_t kBelow = kLeast - 1;
    constexpr uint32_t kScale = (40 - (kBelow >> 10)) << 10;
    constexpr uint32_t kMinusBelow = 0xE400 | (kBelow & 0x3FF);
    constexpr uint32_t kTwo = 0x4000;
    constexpr uint32_t kFour = 0x4400;  // Doubled eight times it is 1024, whose last place is 1.
    constexpr uint32_t kBoth = 0x10001;
    uint32_t bytes[2] = {kFour * kBoth, kFour * kBoth};
    DOWSER_UNROLL
    for (int bit = 15; bit >= 0; --bit) {
      uint32_t marks = __byte_perm(biased(bit), biased(bit + 16), 0x7632);
      asm("fma.rn.sat.f16x2 %0, %0, %1, %2;"
          : "+r"(marks)
          : "r"(kScale * kBoth), "r"(kMinusBelow * kBoth));
      asm("fma.rn.f16x2 %0, %0, %1, %2;" : "+r"(bytes[bit / 8]) : "r"(kTwo * kBoth), "r"(marks));
    }
    return __byte_perm(bytes[0], bytes[1], 0x6240);
#else
    uint32_t bits = 0;
    for (int bit = 0; bit < 32; ++bit) {
      if ((biased(bit) - kBias) >> 16 <= kMostHalf) bits |= 1U << bit;
    }
    return bits;
#endif
  }
};

}  // namespace dowser::density::gpu

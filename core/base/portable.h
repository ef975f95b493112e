#pragma once

#include <bit>
#include <cstdint>

// Marks arithmetic that the host and the GPU share, so that both run the same lines.
#ifdef __CUDACC__
#define DOWSER_HD __host__ __device__ __forceinline__
// The same for a long function that is called from loops which are unrolled.
#define DOWSER_OUT_OF_LINE __host__ __device__ __noinline__
#else
#define DOWSER_HD inline
#define DOWSER_OUT_OF_LINE inline
#endif

// For the loop that follows, in a GPU's code alone.
#ifdef __CUDA_ARCH__
#define DOWSER_UNROLL _Pragma("unroll")
#define DOWSER_NO_UNROLL _Pragma("unroll 1")
#else
#define DOWSER_UNROLL
#define DOWSER_NO_UNROLL
#endif

namespace dowser {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

DOWSER_HD uint32_t count_bits(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return static_cast<uint32_t>(std::popcount(bits));
#endif
}

// The index of the lowest set bit. There must be one.
DOWSER_HD int lowest_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return std::countr_zero(bits);
#endif
}

// The index of the highest set bit. There must be one.
DOWSER_HD uint32_t highest_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return 31 - __clz(static_cast<int>(bits));
#else
  return static_cast<uint32_t>(31 - std::countl_zero(bits));
#endif
}

// One instruction, which the compiler would otherwise rearrange into more.
DOWSER_HD uint32_t multiply_add(uint32_t a, uint32_t b, uint32_t addend) {
#ifdef __CUDA_ARCH__
  asm("mad.lo.u32 %0, %1, %2, %0;" : "+r"(addend) : "r"(a), "r"(b));
  return addend;
#else
  return a * b + addend;
#endif
}

// Likewise all 64 bits. The assembler joins this pair, but takes a mad.wide apart.
DOWSER_HD uint64_t multiply_add_wide(uint32_t a, uint32_t b, uint64_t addend) {
#ifdef __CUDA_ARCH__
  asm("{.reg .u32 low, high; mov.b64 {low, high}, %0;"
      " mad.lo.cc.u32 low, %1, %2, low; madc.hi.u32 high, %1, %2, high;"
      " mov.b64 %0, {low, high};}"
      : "+l"(addend)
      : "r"(a), "r"(b));
  return addend;
#else
  return uint64_t{a} * b + addend;
#endif
}

// Modulo 2^64, in three instructions, of which the compiler would make four.
DOWSER_HD uint64_t multiply_add_long(uint64_t a, uint64_t b, uint64_t addend) {
  const auto low = [](uint64_t value) { return static_cast<uint32_t>(value); };
  const uint64_t lows = multiply_add_wide(low(a), low(b), addend);
  const uint32_t sum = multiply_add(low(a), low(b >> 32), low(lows >> 32));
  return uint64_t{multiply_add(low(a >> 32), low(b), sum)} << 32 | low(lows);
}

// Calls visit(index) for each set bit.
template <class Visit>
DOWSER_HD void for_each_bit(uint32_t bits, Visit&& visit) {
  while (bits != 0) {
    const uint32_t index = highest_bit(bits);
    bits ^= 1U << index;
    visit(index);
  }
}

}  // namespace dowser

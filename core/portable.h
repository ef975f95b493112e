#pragma once

#include <bit>
#include <cstdint>

// Marks arithmetic that the host and the GPU share, so that both run the same lines.
#ifdef __CUDACC__
#define DOWSER_HD __host__ __device__ __forceinline__
#else
#define DOWSER_HD inline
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

}  // namespace dowser

#pragma once

// Marks arithmetic that the host and the GPU share, so that both run the same lines.
#ifdef __CUDACC__
#define DOWSER_HD __host__ __device__ __forceinline__
#else
#define DOWSER_HD inline
#endif

namespace dowser {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

}  // namespace dowser

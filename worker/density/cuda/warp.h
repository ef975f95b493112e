#pragma once

#include <array>
#include <cstdint>

#include "core/base/portable.h"
#include "worker/device/cuda/lanes.h"

// A warp's 32 lanes, on the GPU or as a loop on the host, so that tests run the kernels' own lines.
// Code outside each_lane() is the same for all lanes.
namespace dowser::density::gpu {

inline constexpr int kBlockWarps = 4;
inline constexpr int kSharedWords = 2 * kWarpLanes;

#ifdef __CUDA_ARCH__

// Words that all lanes read and write. Between a write and another lane's use comes meet().
class SharedWords {
 public:
  DOWSER_HD uint32_t& operator[](uint32_t index) {
    return words()[threadIdx.x / kWarpLanes][index];
  }
  DOWSER_HD static void meet() { __syncwarp(); }

 private:
  using OfBlock = uint32_t[kBlockWarps][kSharedWords];

  __device__ static OfBlock& words() {
    __shared__ OfBlock of_block;
    return of_block;
  }
};

template <class T>
class PerLane {
 public:
  DOWSER_HD T& operator[](int /*own_lane*/) { return value_; }
  // Another lane's value, modulo 32. All lanes ask together.
  DOWSER_HD T from(int lane) const { return __shfl_sync(kAllLanes, value_, lane); }

 private:
  T value_{};
};

template <class Work>
DOWSER_HD void each_lane(Work&& work) {
  work(static_cast<int>(threadIdx.x % kWarpLanes));
}

template <class Test>
DOWSER_HD uint32_t lanes_where(Test&& test) {
  return __ballot_sync(kAllLanes, test(static_cast<int>(threadIdx.x % kWarpLanes)));
}

DOWSER_HD uint32_t fetch_add(uint32_t* counter, uint32_t amount) {
  return atomicAdd(counter, amount);
}

// One instruction, where the compiler would make two of the shift and the sum.
DOWSER_HD uint32_t push_byte(uint32_t bytes, uint32_t low) {
  asm("mad.lo.u32 %0, %0, 256, %1;" : "+r"(bytes) : "r"(low));
  return bytes;
}

// Hides from the compiler where a value came from. It would otherwise regroup a sum into more
// instructions, or hoist all that follows from the value into registers that it does not have.
template <class Unsigned>
DOWSER_HD Unsigned opaque(Unsigned value) {
  if constexpr (sizeof(value) == 4) {
    asm volatile("" : "+r"(value));
  } else {
    asm volatile("" : "+l"(value));
  }
  return value;
}

#else

class SharedWords {
 public:
  DOWSER_HD uint32_t& operator[](uint32_t index) { return words_[index]; }
  DOWSER_HD static void meet() {}

 private:
  std::array<uint32_t, kSharedWords> words_{};
};

template <class T>
class PerLane {
 public:
  DOWSER_HD T& operator[](int own_lane) { return values_[own_lane]; }
  DOWSER_HD T from(int lane) const { return values_[lane % kWarpLanes]; }

 private:
  std::array<T, kWarpLanes> values_{};
};

template <class Work>
DOWSER_HD void each_lane(Work&& work) {
  for (int lane = 0; lane < kWarpLanes; ++lane) work(lane);
}

template <class Test>
DOWSER_HD uint32_t lanes_where(Test&& test) {
  uint32_t lanes = 0;
  for (int lane = 0; lane < kWarpLanes; ++lane) lanes |= static_cast<uint32_t>(test(lane)) << lane;
  return lanes;
}

DOWSER_HD uint32_t fetch_add(uint32_t* counter, uint32_t amount) {
  return (*counter += amount) - amount;
}
DOWSER_HD uint32_t push_byte(uint32_t bytes, uint32_t low) { return bytes * 256 + low; }
template <class Unsigned>
DOWSER_HD Unsigned opaque(Unsigned value) {
  return value;
}

#endif

// Combines the values of all lanes, and gives each lane the result.
template <class Combine>
DOWSER_HD uint32_t reduce(PerLane<uint32_t> values, Combine combine) {
  DOWSER_UNROLL
  for (int distance = kWarpLanes / 2; distance > 0; distance /= 2) {
    const PerLane<uint32_t> before = values;
    each_lane(
        [&](int lane) { values[lane] = combine(values[lane], before.from(lane ^ distance)); });
  }
  return values.from(0);
}

// The upper half of one word, then the lower half of the next.
DOWSER_HD uint32_t between(uint32_t first, uint32_t next) { return first >> 16 | next << 16; }

// Sixteen bytes, which the GPU loads at once.
struct alignas(16) Quad {
  std::array<uint32_t, 4> words{};
};

}  // namespace dowser::density::gpu

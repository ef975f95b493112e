// Highway includes this once for each instruction set, hence the toggled guard.
#if defined(DOWSER_MASKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DOWSER_MASKS_INL_H
#undef DOWSER_MASKS_INL_H
#else
#define DOWSER_MASKS_INL_H
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace dowser::HWY_NAMESPACE {

// A bit for each of up to 64 lanes.
template <class D>
HWY_INLINE uint64_t mask_bits(D d, hwy::HWY_NAMESPACE::Mask<D> mask) {
  uint64_t bits = 0;
  hwy::HWY_NAMESPACE::StoreMaskBits(d, mask, reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

// Gathers one bit, given as a mask, from each of up to 64 words.
template <size_t kWords>
HWY_INLINE uint64_t bits_of_row(const uint32_t* words, uint32_t bit) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<uint32_t, kWords> d;
  uint64_t row = 0;
  for (size_t i = 0; i < kWords; i += hn::Lanes(d)) {
    row |= mask_bits(d, hn::TestBit(hn::LoadU(d, words + i), hn::Set(d, bit))) << i;
  }
  return row;
}

}  // namespace dowser::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

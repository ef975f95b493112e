// Highway includes this once for each instruction set, hence the toggled guard.
#if defined(DOWSER_MASKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DOWSER_MASKS_INL_H
#undef DOWSER_MASKS_INL_H
#else
#define DOWSER_MASKS_INL_H
#endif

#include <hwy/highway.h>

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

}  // namespace dowser::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// What core/world/slime/draws.h does to one draw, done to a vector. Highway includes this once for
// each instruction set, hence the toggled guard.
#if defined(DOWSER_SLIME_DRAWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DOWSER_SLIME_DRAWS_INL_H
#undef DOWSER_SLIME_DRAWS_INL_H
#else
#define DOWSER_SLIME_DRAWS_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>

#include "core/world/simd/masks-inl.h"
#include "core/world/slime/draws.h"

HWY_BEFORE_NAMESPACE();
namespace dowser::slime::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using dowser::HWY_NAMESPACE::mask_bits;

// The lanes that are multiples of 5 times 2^kTwos, by the test of draws_zero.
template <int kTwos, class D>
HWY_INLINE uint32_t multiple_bits(D d, hn::Vec<D> values) {
  const auto quotients = hn::RotateRight<kTwos>(hn::Mul(values, hn::Set(d, kInverseOfFive)));
  return mask_bits(d, hn::Lt(quotients, hn::Set(d, UINT32_MAX / (5U << kTwos) + 1)));
}

template <class D>
HWY_INLINE uint32_t zero_draw_bits(D d, hn::Vec<D> tops) {
  return multiple_bits<2>(d, hn::And(tops, hn::Set(d, ~1U)));
}

template <class D>
HWY_INLINE bool any_retried(D d, hn::Vec<D> tops) {
  return !hn::AllFalse(d, hn::Gt(tops, hn::Set(d, kFirstRetriedTop - 1)));
}

}  // namespace dowser::slime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

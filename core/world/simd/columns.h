#pragma once

#include <cstdint>
#include <span>

#include "core/world/field.h"
#include "core/world/geometry.h"
#include "core/world/slime/chunks.h"

// A field's words on the CPU, in SIMD where that has been written. Bit r of words[c] stands for the
// cell (first.x + c, first.z + r).
namespace dowser {

// Any field, exactly.
void fill_columns(const Field& field, int64_t seed, Cell first, std::span<uint32_t> words);

// The Java Edition chunks whose first draw is odd. That is so quick that the x terms are worth
// sharing between calls: x_bits[c] is parity_bits(x_term(first.x + c)).
void fill_parity_columns(slime::Salt salt, int64_t seed, int64_t first_z,
                         std::span<const uint32_t> x_bits, std::span<uint32_t> words);

}  // namespace dowser

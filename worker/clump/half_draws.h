#pragma once

#include <cstdint>

#include "core/base/portable.h"
#include "core/world/bedrock/open_rules.h"
#include "core/world/bedrock/positional_rules.h"

// Bedrock from 1.18, for two windows at a time. The top 16 bits of a draw nearly decide its cell,
// so one word holds those of two cells, and each instruction after the hash serves both.
//
// A half is the top 16 bits of the rule's own 32-bit top, from 3 too low to 2 too high, plus a move
// that ends the passing values at kLastPassingHalf. So every set cell passes, and 5 in 65,536 more.
namespace dowser::clump {

// As a 16-bit float this is minus infinity, so a GPU tests both halves with one comparison.
inline constexpr uint32_t kLastPassingHalf = 0xFC00;

// The hash of a row's cells whose x terms have one sign. The high word of what is hashed is then
// the same for all, so its share is worked out once, and a cell takes three products.
struct alignas(16) RowHash {
  uint64_t factor_term;
  uint64_t hash_term;

  DOWSER_HD static RowHash of(uint64_t zy_term, bool x_term_is_negative) {
    const uint64_t high = (x_term_is_negative ? ~zy_term : zy_term) >> 32 << 32;
    return {bedrock::kHashLinear + 2 * high * bedrock::kHashSquare, bedrock::kHashLinear * high};
  }

  // unshifted_hash(), from the xor of the terms' low words.
  DOWSER_HD uint64_t operator()(uint32_t low) const {
    const uint64_t factor = multiply_add_wide(low, bedrock::kHashSquare, factor_term);
    const uint64_t hash = multiply_add_wide(low, static_cast<uint32_t>(factor), hash_term);
    const uint32_t high =
        multiply_add(low, static_cast<uint32_t>(factor >> 32), static_cast<uint32_t>(hash >> 32));
    return uint64_t{high} << 32 | static_cast<uint32_t>(hash);
  }
};

// Where to start runs of kRun columns, at x or less than a run before it, so that the x terms have
// one sign in each run. That holds for 686 columns, which is how long a sign lasts.
template <int kRun>
DOWSER_HD int32_t start_of_signed_runs(int32_t x) {
  constexpr auto kStep = static_cast<uint32_t>(bedrock::hash_x_term(1));
  const int32_t earliest = x - (kRun - 1);
  const uint32_t to_next_sign = (1U << 31) - (bedrock::hash_x_term(earliest) & INT32_MAX);
  return earliest + static_cast<int32_t>((to_next_sign + kStep - 1) / kStep % kRun);
}

// The halves that pass, in a field of at most 48% set cells.
class PassingHalves {
 public:
  DOWSER_HD explicit PassingHalves(uint32_t draw_count)
      : last_set_(((draw_count << 8) + 4) >> 16) {}

  DOWSER_HD uint32_t first() const { return move() - 3; }
  DOWSER_HD uint32_t move() const { return kLastPassingHalf - (last_set_ + 2); }

 private:
  uint32_t last_set_;
};

// The high halves of two words.
DOWSER_HD uint32_t high_halves(uint32_t first, uint32_t second) {
#ifdef __CUDA_ARCH__
  return __byte_perm(first, second, 0x7632);
#else
  return first >> 16 | (second & 0xFFFF0000);
#endif
}

// Likewise, with each half filled by its top bit.
DOWSER_HD uint32_t sign_halves(uint32_t first, uint32_t second) {
#ifdef __CUDA_ARCH__
  uint32_t signs;
  asm("prmt.b32 %0, %1, %2, 0xFFBB;" : "=r"(signs) : "r"(first), "r"(second));
  return signs;
#else
  return high_halves(0 - (first >> 31), 0 - (second >> 31));
#endif
}

// NewOverworldRule::rough_top() is a sum of four words, one of them twice, whose low halves carry 0
// to 3 into the high. Of the third, the high half depends only on the hash's sign. Here the first
// cell's half may also carry up to 2 into the second's.
class OverworldHalves {
 public:
  struct alignas(16) Keys {
    uint32_t middle;
    uint32_t if_positive;  // The rest of the sum.
    uint32_t if_negative;
  };

  DOWSER_HD explicit OverworldHalves(const bedrock::NewOverworldRule& rule)
      : passing(rule.draw_count), rule_(rule) {}

  DOWSER_HD Keys keys_of(Key first_key, Key second_key) const {
    const Row first = rule_.row(first_key, 0);
    const Row second = rule_.row(second_key, 0);
    return {high_halves(first.middle_key, second.middle_key),
            high_halves(rest_of(first, 0), rest_of(second, 0)),
            high_halves(rest_of(first, UINT32_MAX), rest_of(second, UINT32_MAX))};
  }

  DOWSER_HD static uint32_t halves(const Keys& keys, uint64_t first_hash, uint64_t second_hash) {
    const auto first = static_cast<uint32_t>(first_hash >> 32);
    const auto second = static_cast<uint32_t>(second_hash >> 32);
    const uint32_t signs = sign_halves(first, second);
    return 2 * (high_halves(first, second) ^ keys.middle) +
           ((keys.if_negative & signs) | (keys.if_positive & ~signs));
  }

  PassingHalves passing;

 private:
  using Row = bedrock::NewOverworldRule::Row;

  DOWSER_HD uint32_t rest_of(const Row& row, uint32_t sign) const {
    return (((row.top_key ^ sign) >> 16) + (row.offset >> 16) + passing.move()) << 16;
  }

  bedrock::NewOverworldRule rule_;
};

// NewNetherRule::top_of() without the product of the state's and the multiplier's low 16 bits, and
// the increment, which together carry 0 or 1 into the high half.
class NetherHalves {
 public:
  struct alignas(16) Keys {
    uint32_t first_high;  // Bits 16 to 47 of the scrambled key,
    uint32_t first_low;   // and 0 to 15.
    uint32_t second_high;
    uint32_t second_low;
  };

  DOWSER_HD explicit NetherHalves(const bedrock::NewNetherRule& rule)
      : passing(rule.draw_count), offset_((passing.move() << 16) - (rule.first_draw << 8)) {}

  DOWSER_HD static Keys keys_of(Key first_key, Key second_key) {
    const uint64_t first = java::scramble(first_key.low);
    const uint64_t second = java::scramble(second_key.low);
    return {static_cast<uint32_t>(first >> 16), static_cast<uint16_t>(first),
            static_cast<uint32_t>(second >> 16), static_cast<uint16_t>(second)};
  }

  DOWSER_HD uint32_t halves(const Keys& keys, uint64_t first_hash, uint64_t second_hash) const {
    return high_halves(top_of(first_hash, keys.first_high, keys.first_low),
                       top_of(second_hash, keys.second_high, keys.second_low));
  }

  PassingHalves passing;

 private:
  DOWSER_HD uint32_t top_of(uint64_t hash, uint32_t key_high, uint32_t key_low) const {
    const uint32_t high = static_cast<uint32_t>(hash >> 32) ^ key_high;
    const uint32_t low = (static_cast<uint32_t>(hash) >> 16) ^ key_low;
    return high * static_cast<uint32_t>(java::kMultiplier) +
           low * static_cast<uint32_t>(java::kMultiplier >> 16) + offset_;
  }

  uint32_t offset_;
};

DOWSER_HD OverworldHalves halves_of(const bedrock::NewOverworldRule& rule) {
  return OverworldHalves(rule);
}

DOWSER_HD NetherHalves halves_of(const bedrock::NewNetherRule& rule) { return NetherHalves(rule); }

template <class Rule>
DOWSER_HD auto halves_of(const bedrock::OpenPositionalRule<Rule>& rule) {
  return halves_of(rule.clear_feet);
}

template <class Rule>
concept DrawsHalves = requires(const Rule rule) {
  halves_of(rule);
};

}  // namespace dowser::clump

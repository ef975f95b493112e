#include "core/kinds/wire.h"

namespace dowser {
namespace {

template <class Message, class Ranked>
Message with_rank(const Ranked& ranked) {
  Message message;
  message.set_score(ranked.score);
  message.set_seed(ranked.seed);
  message.set_x(ranked.x);
  message.set_z(ranked.z);
  message.set_variant(ranked.variant);
  return message;
}

}  // namespace

v1::Record to_wire(const Record& record) {
  auto message = with_rank<v1::Record>(record);
  message.set_batch(record.batch);
  if (!record.detail.empty()) message.set_detail(record.detail);
  return message;
}

Record from_wire(const v1::Record& record) {
  return {record.score(),   record.seed(),  record.x(),     record.z(),
          record.variant(), record.batch(), record.detail()};
}

v1::Cutoff to_wire(const Cutoff& cutoff) { return with_rank<v1::Cutoff>(cutoff); }

Cutoff from_wire(const v1::Cutoff& cutoff) {
  return {cutoff.score(), cutoff.seed(), cutoff.x(), cutoff.z(), cutoff.variant()};
}

v1::Tally to_wire(Tally tally) {
  v1::Tally message;
  message.set_low(static_cast<uint64_t>(tally));
  message.set_high(static_cast<uint64_t>(tally >> 64));
  return message;
}

Tally from_wire(const v1::Tally& tally) { return Tally{tally.high()} << 64 | tally.low(); }

v1::UnitInterval to_wire(Interval units) {
  v1::UnitInterval message;
  message.set_first(units.first);
  message.set_end(units.end);
  return message;
}

Interval from_wire(const v1::UnitInterval& units) { return {units.first(), units.end()}; }

}  // namespace dowser

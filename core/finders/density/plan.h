#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "core/finders/density/layout.h"
#include "core/finders/density/task.h"
#include "core/job/divisible.h"
#include "core/job/plan.h"

// A job that looks for the places with the most slime chunks around them. docs/methods/density.md
// explains the search, with an example.
namespace dowser::density {

// Fine only where a coarse unit would take many seconds, since released workers know no other.
Grain best_grain(const Task& task);

// A cluster or farm job. Its work is chunks times seeds, for a farm too.
class DensityPlan final : public AreaPlan, public Divisible {
 public:
  // Refuses a grain that does not suit the task.
  explicit DensityPlan(Task task, Grain grain = Grain::kCoarse);

  const Task& task() const { return task_; }

  // Null unless it goes outward.
  const OutwardLayout* rings() const { return std::get_if<OutwardLayout>(&layout_); }

  // Disjoint, and exactly those units.
  std::vector<Piece> pieces(Interval units) const;

  std::string_view kind() const override { return task_.scoring.is_farm() ? "farm" : "cluster"; }
  const Scope& scope() const override { return task_.scope; }

  uint64_t unit_count() const override;
  double work_in(Interval units) const override;
  double nominal_rate(Backend backend) const override;
  double opening_rate(Backend backend) const override;
  std::vector<Footprint> footprint(Interval units) const override;

  double record_seconds() const override;
  Cutoff audit_cutoff(Interval units) const override;
  std::optional<uint64_t> unit_of(const Record& record) const override;

  // Checks the score, and that the record is a site.
  Verdict verify(const Record& record) const override;

  PartRules part_rules() const override;
  LaidOutPlan part(const Area& area, const Seeds& seeds,
                   std::optional<uint32_t> layout) const override;

 private:
  Task task_;
  Grain grain_;
  std::variant<ZoneLayout, OutwardLayout> layout_;
};

}  // namespace dowser::density

#pragma once

#include <vector>

#include "core/geometry.h"
#include "dowser/v1/job_service.pb.h"
#include "server/api/catalog.h"
#include "server/interval_set.h"

// Where jobs have been.
namespace dowser::server {

// The numbers of the spiral's tiles that lie wholly in the union of some rectangles. It does not
// look again at stretches that are `known` to, and includes them.
IntervalSet tiles_inside(const std::vector<BlockRect>& rects, IntervalSet known = {});

v1::GetCoverageResponse find_coverage(Reader& reader, const Catalog& catalog,
                                      const v1::GetCoverageRequest& request);

}  // namespace dowser::server

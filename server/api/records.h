#pragma once

#include "dowser/v1/job_service.pb.h"
#include "server/api/catalog.h"
#include "server/store/reader.h"

// Pages of records, in memory that does not grow with the list.
namespace dowser::server {

v1::ListRecordsResponse list_job_records(Reader& reader, const v1::ListRecordsRequest& request);

v1::ListWorldRecordsResponse list_records_of_world(Reader& reader, const Catalog& catalog,
                                                   const v1::ListWorldRecordsRequest& request);

}  // namespace dowser::server

#pragma once

#include <filesystem>
#include <string>

#include "server/server.h"
#include "server/store/store.h"

// The coordinator's certificate and its first token, in files beside the database.
namespace dowser::server {

// A self-signed certificate for "dowser", "localhost", loopback and that host.
TlsIdentity make_identity(const std::string& host);

// The one that the options name, or else the coordinator's own, which is made at the first start.
TlsIdentity load_identity(const ServerOptions& options, const std::string& host);

// Brings admin.access up to date, with a new token unless it holds one of this database's admins.
// `endpoint` lacks only the token, which is returned.
std::string ensure_admin_access(Store& store, const std::filesystem::path& database,
                                Endpoint endpoint);

}  // namespace dowser::server

#pragma once

#include <grpcpp/server_context.h>

#include <functional>
#include <map>
#include <memory>
#include <string_view>

#include "server/rpc/rpc_server.h"

namespace dowser::server {

// Each of its calls blocks a thread of gRPC's pool, as JobApi does.
std::unique_ptr<grpc::Service> make_job_service(const RpcServer::Backing& backing);

// Its streams are callbacks, and cost no thread.
std::unique_ptr<grpc::Service> make_worker_service(const RpcServer::Backing& backing);

// From the "authorization" header; empty if there is none.
std::string_view bearer_token(const std::multimap<grpc::string_ref, grpc::string_ref>& metadata);

// OK, or what the action threw.
grpc::Status status_of(const std::function<void()>& action);

}  // namespace dowser::server

#pragma once

#include <memory>
#include <string>

#include "server/access/tokens.h"
#include "server/coordinator.h"
#include "server/job_api.h"
#include "server/server.h"

namespace grpc {
class Server;
class Service;
}  // namespace grpc

namespace dowser::server {

// Both services, the standard health service and reflection, on one address.
class RpcServer {
 public:
  // What it serves. All of it outlives the server.
  struct Backing {
    JobApi& api;
    Coordinator& coordinator;
    ReaderPool& readers;
    const Gate& gate;
  };

  // `address` is HOST:PORT or unix:PATH, and `tls` may be null. Throws if it cannot listen.
  RpcServer(const std::string& address, const TlsIdentity* tls, const Backing& backing);
  RpcServer(const RpcServer&) = delete;
  RpcServer& operator=(const RpcServer&) = delete;

  // Stop the coordinator first, or worker streams never end.
  ~RpcServer();

  uint16_t port() const { return static_cast<uint16_t>(port_); }

 private:
  std::unique_ptr<grpc::Service> job_service_;
  std::unique_ptr<grpc::Service> worker_service_;
  std::unique_ptr<grpc::Server> server_;
  int port_ = 0;
};

}  // namespace dowser::server

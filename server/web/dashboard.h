#pragma once

#include <memory>
#include <string>

#include "net/endpoint.h"

namespace dowser {

class Server;

// Serves a coordinator's web page, /metrics and /healthz, from threads of its own. It changes
// nothing. Where the coordinator demands TLS and a token, so does this.
class Dashboard {
 public:
  // Serving once it returns; port 0 takes a free one. The server must outlive it. Throws kInvalid
  // for an address beyond loopback while access is off, and kConflict for one that it cannot have.
  Dashboard(Server& server, const HostPort& address);
  Dashboard(const Dashboard&) = delete;
  Dashboard& operator=(const Dashboard&) = delete;
  ~Dashboard();  // Waits for the requests in progress, and a second for idle connections.

  // With the real port: "http://127.0.0.1:8080".
  const std::string& url() const { return url_; }

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
  std::string url_;
};

}  // namespace dowser

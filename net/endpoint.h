#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace dowser {

inline constexpr std::string_view kDefaultAddress = "127.0.0.1:7419";

// How to reach a coordinator. Without a certificate there is no TLS, and no token is sent.
struct Endpoint {
  std::string address;          // HOST:PORT, [IPV6]:PORT or unix:PATH.
  std::string certificate_pem;  // The coordinator must hold this one's key, whatever its address.
  std::string token;
};

// The content of an access file, without a line end: "dowser1,ADDRESS,TOKEN,CERTIFICATE", where
// the certificate is DER in base64.
std::string format_access_line(const Endpoint& endpoint);

// Takes the bytes of an access file, however an editor saved it. A refusal never quotes them.
Endpoint parse_access_line(std::string_view bytes);

struct HostPort {
  std::string host;  // Without the brackets of an IPv6 address.
  uint16_t port = 0;

  // Whether only this host can reach it: localhost, 127.0.0.0/8 or ::1.
  bool is_loopback() const;

  std::string text() const;
};

// Reads HOST:PORT or [IPV6]:PORT, and refuses anything else.
HostPort parse_host_port(std::string_view text);

}  // namespace dowser

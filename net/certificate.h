#pragma once

#include <memory>
#include <string>
#include <string_view>

// Reading X.509 certificates. Of a chain, each function looks at the first.
namespace dowser {

template <auto kFree>
struct FreeWith {
  void operator()(auto* object) const { kFree(object); }
};

// Owns an OpenSSL object: Owned<X509, X509_free>.
template <class T, auto kFree>
using Owned = std::unique_ptr<T, FreeWith<kFree>>;

// These two refuse what is not a certificate.
std::string certificate_to_base64(std::string_view pem);
std::string certificate_from_base64(std::string_view base64);

// False too if either is not a certificate.
bool have_same_key(std::string_view pem, std::string_view other_pem);

}  // namespace dowser

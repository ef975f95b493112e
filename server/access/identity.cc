#include "server/access/identity.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <openssl/ec.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>
#include <spdlog/spdlog.h>

#include <ctime>

#include "net/certificate.h"
#include "server/access/tokens.h"
#include "server/files.h"

namespace dowser::server {
namespace {

namespace fs = std::filesystem;

void check(bool succeeded) {
  if (!succeeded) {
    throw Error(ErrorCode::kFailed,
                "OpenSSL cannot make a certificate; give one with --tls-cert and --tls-key");
  }
}

template <class Write>
std::string to_pem(const Write& write) {
  const Owned<BIO, BIO_free> memory(BIO_new(BIO_s_mem()));
  check(memory && write(memory.get()) == 1);
  std::string pem(BIO_ctrl_pending(memory.get()), '\0');
  BIO_read(memory.get(), pem.data(), static_cast<int>(pem.size()));
  return pem;
}

void add_extension(X509* certificate, int id, const std::string& value) {
  const Owned<X509_EXTENSION, X509_EXTENSION_free> extension(
      X509V3_EXT_conf_nid(nullptr, nullptr, id, value.c_str()));
  check(extension && X509_add_ext(certificate, extension.get(), -1) == 1);
}

bool is_ip_address(const std::string& host) {
  in6_addr room{};
  return inet_pton(AF_INET, host.c_str(), &room) == 1 ||
         inet_pton(AF_INET6, host.c_str(), &room) == 1;
}

Owned<BIO, BIO_free> reading(const std::string& text) {
  return Owned<BIO, BIO_free>(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())));
}

TlsIdentity read_identity(const fs::path& certificate_file, const fs::path& key_file) {
  TlsIdentity identity{read_small_file(certificate_file), read_small_file(key_file)};
  const Owned<X509, X509_free> certificate(
      PEM_read_bio_X509(reading(identity.certificate_pem).get(), nullptr, nullptr, nullptr));
  if (!certificate)
    refuse(fmt::format("{} is not a certificate in PEM form", show(certificate_file)));
  const auto no_password = [](char* /*buffer*/, int /*size*/, int /*mode*/, void* /*data*/) {
    return 0;
  };
  const Owned<EVP_PKEY, EVP_PKEY_free> key(
      PEM_read_bio_PrivateKey(reading(identity.key_pem).get(), nullptr, no_password, nullptr));
  if (!key) {
    refuse(fmt::format("{} is not a private key in PEM form, without a password", show(key_file)));
  }
  if (X509_check_private_key(certificate.get(), key.get()) != 1) {
    refuse(fmt::format("{} is not the key of {}", show(key_file), show(certificate_file)));
  }
  return identity;
}

void write_file(const fs::path& path, const std::string& text, fs::perms permissions) {
  NewFile file(path, permissions);
  file.write(text);
  file.publish();
}

constexpr fs::perms kPrivate = fs::perms::owner_read | fs::perms::owner_write;

}  // namespace

TlsIdentity make_identity(const std::string& host) {
  constexpr long kDaySeconds = 86'400;
  constexpr int kValidDays = 36'500;
  const Owned<EVP_PKEY, EVP_PKEY_free> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const Owned<X509, X509_free> certificate(X509_new());
  check(key && certificate);
  X509* const made = certificate.get();
  uint64_t serial = 0;
  X509_NAME* name = X509_get_subject_name(made);
  check(RAND_bytes(reinterpret_cast<unsigned char*>(&serial), sizeof serial) == 1 &&
        X509_set_version(made, X509_VERSION_3) == 1 &&
        ASN1_INTEGER_set_uint64(X509_get_serialNumber(made), serial) == 1 &&
        X509_gmtime_adj(X509_getm_notBefore(made), -kDaySeconds) != nullptr &&
        X509_time_adj_ex(X509_getm_notAfter(made), kValidDays, 0, nullptr) != nullptr &&
        X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC,
                                   reinterpret_cast<const unsigned char*>("dowser"), -1, -1,
                                   0) == 1 &&
        X509_set_issuer_name(made, name) == 1 && X509_set_pubkey(made, key.get()) == 1);
  add_extension(made, NID_subject_alt_name,
                fmt::format("DNS:dowser,DNS:localhost,IP:127.0.0.1,IP:::1,{}:{}",
                            is_ip_address(host) ? "IP" : "DNS", host));
  add_extension(made, NID_basic_constraints, "critical,CA:FALSE");
  add_extension(made, NID_ext_key_usage, "serverAuth");
  check(X509_sign(made, key.get(), EVP_sha256()) > 0);
  return {to_pem([&](BIO* memory) { return PEM_write_bio_X509(memory, made); }),
          to_pem([&](BIO* memory) {
            return PEM_write_bio_PrivateKey(memory, key.get(), nullptr, nullptr, 0, nullptr,
                                            nullptr);
          })};
}

TlsIdentity load_identity(const ServerOptions& options, const std::string& host) {
  if (!options.tls_certificate.empty()) {
    return read_identity(options.tls_certificate, options.tls_key);
  }
  const fs::path folder = fs::absolute(options.database).parent_path();
  const fs::path certificate = folder / "coordinator.crt";
  const fs::path key = folder / "coordinator.key";
  if (!fs::exists(certificate)) {
    const TlsIdentity made = make_identity(host);
    write_file(key, made.key_pem, kPrivate);
    write_file(certificate, made.certificate_pem,
               kPrivate | fs::perms::group_read | fs::perms::others_read);
    spdlog::info("Made the certificate {}", show(certificate));
  }
  return read_identity(certificate, key);
}

std::string ensure_admin_access(Store& store, const fs::path& database, Endpoint endpoint) {
  const fs::path file = fs::absolute(database).parent_path() / "admin.access";
  std::string old_text;
  try {
    old_text = read_small_file(file);
    endpoint.token = parse_access_line(old_text).token;
  } catch (const Error& error) {
    spdlog::debug("No usable admin.access: {}", error.what());
  }
  const std::optional<TokenRow> known = store.live_token(sha256({endpoint.token}));
  if (!known || known->role != Role::kAdmin) {
    const int64_t now_ms = std::time(nullptr) * 1000;
    for (TokenRow& lost : store.tokens()) {
      if (lost.name != "admin" || lost.revoke_time_ms != 0) continue;
      lost.revoke_time_ms = now_ms;
      store.save_token(lost);
    }
    endpoint.token = new_token();
    store.save_token({sha256({endpoint.token}), "admin", Role::kAdmin, now_ms});
    store.commit();
  }
  if (const std::string text = format_access_line(endpoint) + "\n"; text != old_text) {
    write_file(file, text, kPrivate);
  }
  spdlog::info("TLS and tokens are on. The admin's access file is {}", show(file));
  return endpoint.token;
}

}  // namespace dowser::server

#include "windows/root_store.h"

// OpenSSL's headers come last, since they remove the macros of Windows that clash with them.
// clang-format off
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#include <wincrypt.h>
#include <openssl/err.h>
#include <openssl/pem.h>
// clang-format on

#include <algorithm>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace voxelforge::client {
namespace {

/// The store also holds roots that are only for signing code or mail, and ones that are disabled.
bool vouchesForServers(const CERT_CONTEXT* certificate) {
  DWORD size = 0;
  if (!CertGetEnhancedKeyUsage(certificate, 0, nullptr, &size)) {
    return GetLastError() == static_cast<DWORD>(CRYPT_E_NOT_FOUND);
  }
  std::vector<std::byte> memory(size);
  auto* usage = reinterpret_cast<CERT_ENHKEY_USAGE*>(memory.data());
  SetLastError(0);
  if (!CertGetEnhancedKeyUsage(certificate, 0, usage, &size)) {
    return false;
  }
  if (usage->cUsageIdentifier == 0) {
    // An empty list allows every use if the last error is CRYPT_E_NOT_FOUND, and otherwise none.
    return GetLastError() == static_cast<DWORD>(CRYPT_E_NOT_FOUND);
  }
  return std::ranges::any_of(std::span(usage->rgpszUsageIdentifier, usage->cUsageIdentifier),
                             [](std::string_view use) { return use == szOID_PKIX_KP_SERVER_AUTH; });
}

/// Leaves out what OpenSSL cannot parse, at which gRPC would stop reading the list.
void appendPem(const CERT_CONTEXT& certificate, BIO* text) {
  const unsigned char* bytes = certificate.pbCertEncoded;
  const std::unique_ptr<X509, decltype(&X509_free)> parsed(
      d2i_X509(nullptr, &bytes, static_cast<long>(certificate.cbCertEncoded)), X509_free);
  if (parsed) {
    PEM_write_bio_X509(text, parsed.get());
  }
  ERR_clear_error();
}

}  // namespace

absl::StatusOr<std::string> readRootStore() {
  const std::unique_ptr<BIO, decltype(&BIO_free)> text(BIO_new(BIO_s_mem()), BIO_free);
  // The user's store includes the machine's.
  if (HCERTSTORE store = CertOpenSystemStoreW(0, L"ROOT")) {
    const CERT_CONTEXT* certificate = nullptr;
    while ((certificate = CertEnumCertificatesInStore(store, certificate)) != nullptr) {
      if (vouchesForServers(certificate)) {
        appendPem(*certificate, text.get());
      }
    }
    CertCloseStore(store, 0);
  }
  char* start = nullptr;
  const long size = BIO_get_mem_data(text.get(), &start);
  if (size <= 0) {
    return absl::InvalidArgumentError(
        "tls: Windows' ROOT store has no certificate for servers; name a CA file");
  }
  return std::string(start, static_cast<std::size_t>(size));
}

}  // namespace voxelforge::client

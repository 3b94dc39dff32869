// The certificate and key that a server presents, which it can renew while it runs.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>

#include "server/net/descriptor.h"

struct ssl_ctx_st;

namespace voxelforge::server {

/// The paths of two PEM files.
struct TlsFiles {
  /// The server's certificate, and then any that lead from it to an authority.
  std::string certificate;
  /// With no passphrase.
  std::string key;
};

/// Holds the last sound contents of the files. Thread-safe.
class TlsIdentity {
 public:
  explicit TlsIdentity(TlsFiles files) : files_(std::move(files)) {}

  /// Takes up the files if they have changed. INVALID_ARGUMENT, naming the file and the cause,
  /// unless a server could use the two; it then keeps what it had. The other calls need one
  /// success.
  absl::Status reload();

  std::shared_ptr<ssl_ctx_st> context() const;
  /// The path of a file in memory with the key and the certificates, for gRPC to watch. gRPC does
  /// not validate them, so its handshakes would fail if it read the real files halfway through a
  /// renewal.
  std::string checkedFile() const;
  /// When the server's own certificate expires, since the Unix epoch.
  std::int64_t expirySeconds() const;

 private:
  const TlsFiles files_;

  mutable std::mutex mutex_;
  std::string text_;
  std::shared_ptr<ssl_ctx_st> context_;
  Descriptor checkedFile_;
};

}  // namespace voxelforge::server

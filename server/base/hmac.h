#pragma once

#include <absl/strings/string_view.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

#include <stdexcept>
#include <string>

namespace voxelforge::server {

/// The 32 bytes of HMAC-SHA256.
inline std::string hmacSha256(absl::string_view key, absl::string_view text) {
  std::string code(SHA256_DIGEST_LENGTH, '\0');
  if (HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
           reinterpret_cast<const unsigned char*>(text.data()), text.size(),
           reinterpret_cast<unsigned char*>(code.data()), nullptr) == nullptr) {
    throw std::runtime_error("OpenSSL cannot compute HMAC-SHA256");
  }
  return code;
}

}  // namespace voxelforge::server

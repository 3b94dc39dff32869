#pragma once

#include <stdexcept>

#include "tests/support/process.h"

namespace voxelforge::test {

/// A new self-signed certificate for localhost, db.test and 127.0.0.1, and its key, as PEM files.
struct Certificate {
  /// `keyOptions` go to `openssl req`.
  explicit Certificate(const Words& keyOptions = {"-noenc"}) {
    const Outcome outcome =
        run(Words{"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                  "-subj", "/CN=localhost", "-addext",
                  "subjectAltName=DNS:localhost,DNS:db.test,IP:127.0.0.1", "-out", path, "-keyout",
                  keyPath} +
            keyOptions);
    if (outcome.exitCode != 0) {
      throw std::runtime_error(outcome.err);
    }
  }

  TempDir directory;
  std::string path = directory.file("certificate.pem");
  std::string keyPath = directory.file("key.pem");
};

}  // namespace voxelforge::test

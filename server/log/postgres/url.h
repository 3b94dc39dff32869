// What a libpq connection string says, together with libpq's environment variables.
#pragma once

#include <absl/status/statusor.h>

#include <string>

namespace voxelforge::server::postgres {

struct Url {
  /// INVALID_ARGUMENT, without any of the text, if it is malformed.
  static absl::StatusOr<Url> parse(const std::string& text);

  /// It names hosts to fail over between.
  bool hasSeveralHosts{};
  /// It may lead to another machine, and nobody has chosen an `sslmode`.
  bool needsVerifiedTls{};
};

}  // namespace voxelforge::server::postgres

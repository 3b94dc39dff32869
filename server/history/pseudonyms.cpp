#include "server/history/pseudonyms.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <vector>

#include "server/base/hmac.h"
#include "server/log/store.h"

namespace voxelforge::server {
namespace {

constexpr std::size_t kHashBytes = 16;

}  // namespace

std::string pseudonymOf(const std::string& name, const std::string& salt) {
  return absl::StrCat(kPseudonymPrefix, salt, "-",
                      absl::BytesToHexString(hmacSha256(salt, name).substr(0, kHashBytes)));
}

std::optional<std::string> saltOf(const std::string& name) {
  if (!name.starts_with(kPseudonymPrefix)) {
    return std::nullopt;
  }
  const std::vector<std::string> parts = absl::StrSplit(name, '-');
  return parts.size() == 3 && parts[2].size() == 2 * kHashBytes ? std::optional(parts[1])
                                                                : std::nullopt;
}

}  // namespace voxelforge::server

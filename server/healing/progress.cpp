#include "server/healing/progress.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <map>

namespace voxelforge::server {

HealingProgress HealingProgress::parse(const std::string& text) {
  std::map<std::string, std::string> fields;
  for (const absl::string_view field : absl::StrSplit(text, ' ')) {
    fields.insert(std::pair<std::string, std::string>(absl::StrSplit(field, '=')));
  }
  const auto read = [&](const char* name) {
    std::uint64_t sequence = 0;
    return absl::SimpleAtoi(fields[name], &sequence) ? std::optional(sequence) : std::nullopt;
  };
  const HealingProgress progress{read("due").value_or(0), read("retry"), read("postponed")};
  return progress.format() == text ? progress : HealingProgress();
}

std::string HealingProgress::format() const {
  return absl::StrCat("due=", due, retry ? absl::StrCat(" retry=", *retry) : "",
                      postponed ? absl::StrCat(" postponed=", *postponed) : "");
}

}  // namespace voxelforge::server

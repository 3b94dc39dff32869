#include "cli/options/secrets.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "cli/io/input_file.h"
#include "server/access/tokens.h"

namespace voxelforge::cli {
namespace {

constexpr std::size_t kMaxSecretBytes = 4096;

/// A secret is a whole line, less the white space around it.
void addLine(absl::string_view line, std::vector<std::string>& secrets) {
  if (const absl::string_view secret = absl::StripAsciiWhitespace(line); !secret.empty()) {
    secrets.emplace_back(secret);
  }
}

}  // namespace

Options secretOptions() {
  return {{.name = "--secret-file",
           .value = "FILE",
           .help = "The secrets that sign tokens, one a line",
           .environment = "VOXELFORGE_SECRET_FILE",
           .group = "secret"},
          {.name = "--secret",
           .value = "TEXT",
           .help = "That file's text. Other users can see a flag, so prefer the variable",
           .repeatable = true,
           .environment = "VOXELFORGE_SECRET",
           .group = "secret"}};
}

std::vector<std::string> readSecrets(const Arguments& arguments) {
  std::vector<std::string> secrets;
  if (!arguments.has("--secret-file") && !arguments.has("--secret")) {
    return secrets;
  }
  std::string place = arguments.exactlyOne({"--secret-file", "--secret"});
  if (const std::optional<std::string> path = arguments.text("--secret-file")) {
    InputFile file(*path);
    place = file.name();
    while (const std::optional<std::string> line = file.readLine(kMaxSecretBytes)) {
      addLine(*line, secrets);
    }
  }
  for (const std::string& text : arguments.texts("--secret")) {
    for (const absl::string_view line : absl::StrSplit(text, '\n')) {
      addLine(line, secrets);
    }
  }
  if (secrets.empty()) {
    throw Failure(place + ": there is no secret in it");
  }
  if (const absl::Status status = server::checkSecrets(secrets); !status.ok()) {
    throw Failure(place + ": " + std::string(status.message()));
  }
  return secrets;
}

}  // namespace voxelforge::cli

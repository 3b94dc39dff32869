#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "VoxelForgeCore/mining.h"
#include "cli/commands/commands.h"
#include "cli/io/streams.h"
#include "cli/options/secrets.h"
#include "cli/options/times.h"
#include "server/access/tokens.h"

namespace voxelforge::cli {
namespace {

std::uint64_t worldId(const Arguments& arguments) {
  const std::string text = arguments.text("--world-id").value();
  std::uint64_t id = 0;
  if (text.size() != 16 || !std::ranges::all_of(text, absl::ascii_isxdigit) ||
      !absl::SimpleHexAtoi(text, &id)) {
    arguments.refuse("--world-id", "the 16 hex digits that `serve` prints as world_id");
  }
  return id;
}

std::int64_t expirySeconds(const Arguments& arguments) {
  const auto lifetime = readDuration(arguments, "--ttl").value_or(std::chrono::hours(1));
  const auto expiry = std::chrono::system_clock::now() + lifetime;
  return std::chrono::ceil<std::chrono::seconds>(expiry).time_since_epoch().count();
}

int token(const Arguments& arguments) {
  arguments.onlyWith("--author", {"--world-id", "--role", "--scope", "--ttl", "--area", "--power"});
  if (arguments.exactlyOne({"--author", "--new-secret"}) == "--new-secret") {
    // A shell creates the file in `> secret` readable by all, so restrict it to its owner.
    if (struct stat output{}; fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode)) {
      fchmod(STDOUT_FILENO, output.st_mode & S_IRWXU);
    }
    print(server::makeSecret() + "\n");
    return kExitSuccess;
  }
  arguments.onlyWith("--world-id", {"--author"});
  server::TokenClaims claims{
      .author = *arguments.text("--author"),
      .worldId = worldId(arguments),
      .expirySeconds = expirySeconds(arguments),
      .role = arguments.text("--role").value_or(""),
      .area = arguments.box("--area"),
      .maxPower = arguments.number("--power", 0, VoxelForgeCore::kMaxHardness)};
  for (const std::string& list : arguments.texts("--scope")) {
    for (const absl::string_view name :
         absl::StrSplit(list, absl::ByAnyChar(", "), absl::SkipEmpty())) {
      claims.scopes.emplace_back(name);
    }
  }
  const std::vector<std::string> secrets = readSecrets(arguments);
  if (secrets.empty()) {
    throw UsageError("give the server's secret with --secret-file or VOXELFORGE_SECRET");
  }
  const absl::StatusOr<std::string> issued = server::issueToken(claims, secrets.front());
  if (!issued.ok()) {
    throw UsageError(std::string(issued.status().message()));
  }
  print(*issued + "\n");
  return kExitSuccess;
}

}  // namespace

Command tokenCommand() {
  return {
      .name = "token",
      .summary = "Issue a token, or make a secret to sign them with",
      .options =
          Options{{"--new-secret", "", "Print a new random secret"},
                  {"--author", "NAME", "Issue a token to this author"},
                  {"--world-id", "ID", "The world_id that `serve` prints"},
                  {"--role", "ROLE", "viewer, player, automation or admin"},
                  {.name = "--scope",
                   .value = "A,B",
                   .help = "Scopes on top of the role's, such as undo",
                   .repeatable = true},
                  {"--area", "X0,Y0,Z0,X1,Y1,Z1", "Let it edit, query and look only from this box"},
                  {"--power", "N", "Let it dig only materials of at most this hardness"},
                  {"--ttl", "DURATION", "How long it lasts, such as 15m or 30d (default: 1h)"}} +
          secretOptions(),
      .notes =
          "The first secret signs the token.\n\n"
          "Examples:\n  voxelforge token --new-secret > secret\n"
          "  voxelforge token --secret-file secret --world-id e778fae433e73aec \\\n"
          "      --author ada --role player --scope undo",
      .run = token};
}

}  // namespace voxelforge::cli

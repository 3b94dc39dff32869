// How a command describes itself, reads its arguments and fails.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "VoxelForgeCore/geometry.h"

namespace voxelforge::cli {

inline constexpr int kExitSuccess = 0;
inline constexpr int kExitFailure = 1;
inline constexpr int kExitUsage = 2;

/// A refused input or a failed job. The program prints it and exits with kExitFailure.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A wrong call. The program prints it and exits with kExitUsage.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The value of a core call, or a Failure that gives `place` and the call's error.
template <typename T>
T valueOrFail(std::optional<T> result, const std::string& place, const std::string& error) {
  if (!result) {
    throw Failure(place + ": " + error);
  }
  return *std::move(result);
}

struct Option {
  /// `--name`, or a word in capitals for a positional argument.
  std::string name;
  /// What the help shows for the value, such as `FILE`. A `--name` without one is a flag.
  std::string value;
  std::string help;
  bool required = false;
  bool repeatable = false;
  /// The environment variable that gives the value when the command line does not.
  std::string environment;
  /// For a command with settings: if a source gives one option of a group, the whole group is
  /// ignored in the sources of lower precedence.
  std::string group;
};

using Options = std::vector<Option>;

Options operator+(Options first, const Options& second);

/// The options that a call gave, by name. A getter is empty for an option that was not given, and
/// throws UsageError for a value of the wrong form.
class Arguments {
 public:
  using Values = std::map<std::string, std::vector<std::string>, std::less<>>;
  /// Where a value came from, if not from a flag.
  using Places = std::map<std::string, std::string, std::less<>>;

  explicit Arguments(Values values, Places places = {})
      : values_(std::move(values)), places_(std::move(places)) {}

  bool has(std::string_view name) const;
  std::optional<std::string> text(std::string_view name) const;
  /// Every value of a repeatable option.
  std::vector<std::string> texts(std::string_view name) const;
  std::optional<std::int64_t> integer(std::string_view name, std::int64_t lowest,
                                      std::int64_t highest) const;
  /// Any 64-bit integer, signed or not, as its bits.
  std::optional<std::int64_t> bits64(std::string_view name) const;
  std::optional<double> number(std::string_view name, double lowest, double highest) const;
  /// One of `choices`.
  std::optional<std::string> choice(std::string_view name,
                                    const std::vector<std::string>& choices) const;
  /// `X,Y,Z`, inside the world.
  std::optional<VoxelForgeCore::Vec3d> position(std::string_view name) const;
  /// `X0,Y0,Z0,X1,Y1,Z1`, inside the world and not empty.
  std::optional<VoxelForgeCore::VoxelBox> box(std::string_view name) const;

  /// The name of the one of these options that was given. Throws UsageError for none or several.
  std::string exactlyOne(const std::vector<std::string>& names) const;
  /// Throws UsageError if any of `names` was given without `needed`.
  void onlyWith(std::string_view needed, const std::vector<std::string>& names) const;
  /// Throws UsageError if the `ACTION` that was given lacks what it needs, or has what it cannot
  /// use.
  void checkAction(const std::vector<std::string>& needed,
                   const std::vector<std::string>& unused) const;
  /// Throws UsageError, saying what was given and what is expected.
  [[noreturn]] void refuse(std::string_view name, const std::string& expected) const;

 private:
  Values values_;
  Places places_;
};

/// Exactly `count` finite numbers, separated by white space or by single commas.
std::optional<std::vector<double>> parseNumbers(std::string_view text, std::size_t count);

struct Command {
  std::string name;
  /// One line, for the list of commands.
  std::string summary;
  Options options;
  /// Shown under the options: details and examples.
  std::string notes;
  /// Returns the exit code. May throw Failure or UsageError.
  std::function<int(const Arguments&)> run;
};

}  // namespace voxelforge::cli

// How far the healer has come. Each heal records it as its metadata, so the log is the only state.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace voxelforge::server {

/// Each field is a place in the log: the sequence after which something starts.
struct HealingProgress {
  /// Gives the start of the log for text that `format` did not make.
  static HealingProgress parse(const std::string& text);
  std::string format() const;

  /// The entries up to here are old enough to heal, and their cubes have been examined.
  std::uint64_t due{};
  /// Where the retry under way has come to. It ends at `due`.
  std::optional<std::uint64_t> retry;
  /// Where the next retry must start, if a cube has been postponed since the last one started.
  std::optional<std::uint64_t> postponed;

  friend bool operator==(const HealingProgress&, const HealingProgress&) = default;
};

}  // namespace voxelforge::server

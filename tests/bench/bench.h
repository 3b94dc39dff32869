// What every benchmark is given, and how it reports.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace voxelforge::bench {

/// Where the search for the best of several times starts.
inline constexpr double kUnmeasured = std::numeric_limits<double>::infinity();

struct Settings {
  /// Multiplies each benchmark's size: its edits, players or tiles. Targets are for 1.
  double scale = 1;
  /// The fixed number of trials behind a time. The core's benchmarks report their median.
  int runs = 3;
  std::vector<std::int64_t> seeds = {1, 2, 3};
  /// Only the floods with this in their names are run.
  std::string flood;

  /// At least 1.
  int scaled(int size) const;
};

/// A bound on a figure. The default is none, for a figure that is only reported.
struct Target {
  enum class Kind : std::uint8_t { None, AtMost, AtLeast };

  Kind kind = Kind::None;
  double bound{};
};

inline Target atMost(double bound) { return {Target::Kind::AtMost, bound}; }
inline Target atLeast(double bound) { return {Target::Kind::AtLeast, bound}; }

/// Prints each row at once, as Markdown. A benchmark that finds a wrong result throws instead.
class Table {
 public:
  Table();

  void add(const std::string& measure, double figure, const std::string& unit, Target target = {});
  /// For what cannot be measured here.
  void skip(const std::string& measure, const std::string& reason);

  int missedCount() const { return missedCount_; }

 private:
  int missedCount_ = 0;
};

}  // namespace voxelforge::bench

#include "tests/bench/bench.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include <fmt/format.h>

namespace voxelforge::bench {
namespace {

void printRow(const std::string& measure, const std::string& figure, const std::string& target,
              const std::string& verdict) {
  fmt::print("| {:<66} | {:>20} | {:>10} | {:<6} |\n", measure, figure, target, verdict);
  std::fflush(stdout);
}

/// Three significant digits, and never an exponent.
std::string rounded(double number) {
  const int digits =
      number == 0 ? 3 : static_cast<int>(std::floor(std::log10(std::abs(number)))) + 1;
  return fmt::format("{:.{}f}", number, std::max(0, 3 - digits));
}

}  // namespace

int Settings::scaled(int size) const {
  return std::max(1, static_cast<int>(std::lround(size * scale)));
}

Table::Table() {
  printRow("Measure", "Figure", "Target", "");
  printRow("---", "---", "---", "---");
}

void Table::add(const std::string& measure, double figure, const std::string& unit, Target target) {
  const std::string shown = rounded(figure) + (unit.empty() ? "" : " " + unit);
  if (target.kind == Target::Kind::None) {
    printRow(measure, shown, "", "");
    return;
  }
  const bool isCeiling = target.kind == Target::Kind::AtMost;
  const bool isMet = isCeiling ? figure <= target.bound : figure >= target.bound;
  missedCount_ += isMet ? 0 : 1;
  printRow(measure, shown, fmt::format("{} {}", isCeiling ? "≤" : "≥", target.bound),
           isMet ? "met" : "MISSED");
}

void Table::skip(const std::string& measure, const std::string& reason) {
  printRow(measure + ": " + reason, "not measured", "", "");
}

}  // namespace voxelforge::bench

#include "cli/arguments/command.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

namespace voxelforge::cli {
namespace {

using VoxelForgeCore::isInWorld;
using VoxelForgeCore::kCoordinateLimitVoxels;

void skipSpace(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size()));
}

/// Takes a number off the front of `text`.
template <typename Number>
std::optional<Number> takeNumber(std::string_view& text) {
  if (text.starts_with('+') && !text.starts_with("+-")) {
    text.remove_prefix(1);
  }
  Number number{};
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return status == std::errc() ? std::optional(number) : std::nullopt;
}

template <typename Integer>
std::optional<Integer> parseInteger(std::string_view text) {
  const std::optional<Integer> number = takeNumber<Integer>(text);
  return text.empty() ? number : std::nullopt;
}

}  // namespace

std::optional<std::vector<double>> parseNumbers(std::string_view text, std::size_t count) {
  // One kind of separator throughout, or `1,5 2` could be read as three numbers.
  const bool commas = text.find(',') != std::string_view::npos;
  std::vector<double> numbers;
  while (true) {
    skipSpace(text);
    const std::optional<double> number = takeNumber<double>(text);
    if (!number || !std::isfinite(*number)) {
      return std::nullopt;
    }
    numbers.push_back(*number);
    const std::size_t before = text.size();
    skipSpace(text);
    if (numbers.size() == count) {
      return text.empty() ? std::optional(std::move(numbers)) : std::nullopt;
    }
    if (commas ? !text.starts_with(',') : text.size() == before) {
      return std::nullopt;
    }
    text.remove_prefix(commas ? 1 : 0);
  }
}

Options operator+(Options first, const Options& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool Arguments::has(std::string_view name) const { return values_.contains(name); }

std::optional<std::string> Arguments::text(std::string_view name) const {
  return has(name) ? std::optional(texts(name).back()) : std::nullopt;
}

std::vector<std::string> Arguments::texts(std::string_view name) const {
  return has(name) ? values_.find(name)->second : std::vector<std::string>();
}

void Arguments::checkAction(const std::vector<std::string>& needed,
                            const std::vector<std::string>& unused) const {
  for (const std::string& name : needed) {
    if (!has(name)) {
      throw UsageError(fmt::format("{} needs {}", *text("ACTION"), name));
    }
  }
  for (const std::string& name : unused) {
    if (has(name)) {
      throw UsageError(fmt::format("{} takes no {}", *text("ACTION"), name));
    }
  }
}

void Arguments::refuse(std::string_view name, const std::string& expected) const {
  const auto place = places_.find(name);
  throw UsageError(fmt::format("{}: expected {}, found \"{}\"",
                               place == places_.end() ? name : place->second, expected,
                               text(name).value_or("")));
}

std::optional<std::int64_t> Arguments::integer(std::string_view name, std::int64_t lowest,
                                               std::int64_t highest) const {
  if (!has(name)) {
    return std::nullopt;
  }
  const auto number = parseInteger<std::int64_t>(*text(name));
  if (!number || *number < lowest || *number > highest) {
    refuse(name, fmt::format("a whole number from {} to {}", lowest, highest));
  }
  return number;
}

std::optional<std::int64_t> Arguments::bits64(std::string_view name) const {
  if (!has(name)) {
    return std::nullopt;
  }
  if (const auto bits = parseInteger<std::uint64_t>(*text(name))) {
    return static_cast<std::int64_t>(*bits);
  }
  const auto negative = parseInteger<std::int64_t>(*text(name));
  if (!negative) {
    refuse(name, "a whole number that fits in 64 bits");
  }
  return negative;
}

std::optional<double> Arguments::number(std::string_view name, double lowest,
                                        double highest) const {
  if (!has(name)) {
    return std::nullopt;
  }
  const auto numbers = parseNumbers(*text(name), 1);
  if (!numbers || numbers->front() < lowest || numbers->front() > highest) {
    refuse(name, fmt::format("a number from {} to {}", lowest, highest));
  }
  return numbers->front();
}

std::optional<std::string> Arguments::choice(std::string_view name,
                                             const std::vector<std::string>& choices) const {
  if (has(name) && std::ranges::find(choices, *text(name)) == choices.end()) {
    refuse(name, fmt::format("{}", fmt::join(choices, " or ")));
  }
  return text(name);
}

std::optional<VoxelForgeCore::Vec3d> Arguments::position(std::string_view name) const {
  if (!has(name)) {
    return std::nullopt;
  }
  const auto numbers = parseNumbers(*text(name), 3);
  if (!numbers || !isInWorld({(*numbers)[0], (*numbers)[1], (*numbers)[2]})) {
    refuse(name, fmt::format("X,Y,Z in voxels, each within {} of zero", kCoordinateLimitVoxels));
  }
  return VoxelForgeCore::Vec3d{(*numbers)[0], (*numbers)[1], (*numbers)[2]};
}

std::optional<VoxelForgeCore::VoxelBox> Arguments::box(std::string_view name) const {
  if (!has(name)) {
    return std::nullopt;
  }
  const auto numbers = parseNumbers(*text(name), 6);
  if (!numbers) {
    refuse(name, "X0,Y0,Z0,X1,Y1,Z1 in voxels");
  }
  const std::vector<double>& sides = *numbers;
  const VoxelForgeCore::VoxelBox box{{sides[0], sides[1], sides[2]},
                                     {sides[3], sides[4], sides[5]}};
  if (!isInWorld(box.low) || !isInWorld(box.high)) {
    refuse(name, fmt::format("coordinates within {} of zero", kCoordinateLimitVoxels));
  }
  if (box.low.x >= box.high.x || box.low.y >= box.high.y || box.low.z >= box.high.z) {
    refuse(name, "the low corner and then the high one, with X0 < X1, Y0 < Y1 and Z0 < Z1");
  }
  return box;
}

std::string Arguments::exactlyOne(const std::vector<std::string>& names) const {
  const auto given = [&](const std::string& name) { return has(name); };
  if (std::ranges::count_if(names, given) != 1) {
    throw UsageError(fmt::format("give exactly one of {}", fmt::join(names, ", ")));
  }
  return *std::ranges::find_if(names, given);
}

void Arguments::onlyWith(std::string_view needed, const std::vector<std::string>& names) const {
  for (const std::string& name : names) {
    if (has(name) && !has(needed)) {
      throw UsageError(fmt::format("{} works only with {}", name, needed));
    }
  }
}

}  // namespace voxelforge::cli

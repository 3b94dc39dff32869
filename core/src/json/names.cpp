// Loose matching of names, and the wording of messages about them.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

#include "VoxelForgeCore/internal/log_upkeep.h"
#include "json/reader.h"

namespace VoxelForgeCore::detail {
namespace {

bool isNameSeparator(char letter) { return letter == '_' || letter == '-'; }

char foldLetter(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

std::size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const std::size_t replaced = diagonal + (letter == b[column - 1] ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string foldName(std::string_view name) {
  std::string folded;
  for (const char letter : name) {
    if (!isNameSeparator(letter)) {
      folded += foldLetter(letter);
    }
  }
  return folded;
}

bool sameName(std::string_view a, std::string_view b) {
  // Every key of every log line comes through here, so it builds no strings.
  auto left = a.begin();
  auto right = b.begin();
  while (true) {
    left = std::find_if_not(left, a.end(), isNameSeparator);
    right = std::find_if_not(right, b.end(), isNameSeparator);
    if (left == a.end() || right == b.end()) {
      return left == a.end() && right == b.end();
    }
    if (foldLetter(*left++) != foldLetter(*right++)) {
      return false;
    }
  }
}

std::string suggestName(std::string_view wrong, const Names& valid) {
  if (valid.empty()) {
    return "none is allowed here";
  }
  const std::string_view nearest = *std::ranges::min_element(valid, {}, [&](std::string_view name) {
    return nameDistance(wrong.substr(0, kLongestQuote), name);
  });
  std::string text = "the nearest valid name is " + quote(nearest) + " (allowed: ";
  for (const std::string_view& name : valid) {
    text += name;
    text += &name == &valid.back() ? ")" : ", ";
  }
  return text;
}

std::string formatNumber(double number) {
  std::array<char, 32> text{};
  const bool whole = std::abs(number) < 1e15 && number == std::floor(number);
  const auto format = whole ? std::chars_format::fixed : std::chars_format::general;
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number, format).ptr};
}

}  // namespace VoxelForgeCore::detail

std::size_t VoxelForgeCore::nameDistance(std::string_view one, std::string_view other) {
  return detail::editDistance(detail::foldName(one), detail::foldName(other));
}

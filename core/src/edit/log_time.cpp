// The times of log entries as RFC 3339 text.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>

#include "VoxelForgeCore/edit_log.h"
#include "edit/line_parts.h"

namespace VoxelForgeCore {
namespace {

namespace chrono = std::chrono;

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

/// Whether the text is the pattern, in which `9` stands for any digit and `?` for anything.
bool matches(std::string_view text, std::string_view pattern) {
  return std::ranges::equal(text, pattern, [](char letter, char wanted) {
    return wanted == '9' ? isDigit(letter) : wanted == '?' || letter == wanted;
  });
}

int twoDigits(std::string_view text, std::size_t position) {
  return (text[position] - '0') * 10 + (text[position + 1] - '0');
}

std::optional<chrono::minutes> parseOffset(std::string_view text) {
  if (text == "Z" || text == "z") {
    return chrono::minutes(0);
  }
  if (!(matches(text, "+99:99") || matches(text, "-99:99")) || twoDigits(text, 1) > 23 ||
      twoDigits(text, 4) > 59) {
    return std::nullopt;
  }
  return chrono::minutes(twoDigits(text, 1) * 60 + twoDigits(text, 4)) * (text[0] == '-' ? -1 : 1);
}

}  // namespace

std::string formatTime(std::int64_t timeMicroseconds) {
  const chrono::sys_time<chrono::microseconds> time{chrono::microseconds(timeMicroseconds)};
  const chrono::sys_days midnight = chrono::floor<chrono::days>(time);
  const chrono::year_month_day date(midnight);
  const chrono::hh_mm_ss clock(time - midnight);
  std::array<char, 96> text{};
  std::snprintf(text.data(), text.size(), "%04d-%02u-%02uT%02d:%02d:%02d.%06dZ",
                static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                static_cast<unsigned>(date.day()), static_cast<int>(clock.hours().count()),
                static_cast<int>(clock.minutes().count()),
                static_cast<int>(clock.seconds().count()),
                static_cast<int>(clock.subseconds().count()));
  return text.data();
}

std::optional<std::int64_t> parseTime(std::string_view text) {
  constexpr std::string_view kStart = "9999-99-99?99:99:99";
  if (!matches(text.substr(0, kStart.size()), kStart) ||
      (text[10] != 'T' && text[10] != 't' && text[10] != ' ')) {
    return std::nullopt;
  }
  const chrono::year_month_day date = chrono::year(twoDigits(text, 0) * 100 + twoDigits(text, 2)) /
                                      twoDigits(text, 5) / twoDigits(text, 8);
  const int hour = twoDigits(text, 11);
  const int minute = twoDigits(text, 14);
  const int second = twoDigits(text, 17);
  chrono::microseconds sinceMidnight = chrono::seconds((hour * 60 + minute) * 60 + second);

  text.remove_prefix(kStart.size());
  if (matches(text.substr(0, 2), ".9")) {
    text.remove_prefix(1);
    for (int weight = 100'000; !text.empty() && isDigit(text.front()); weight /= 10) {
      sinceMidnight += chrono::microseconds((text.front() - '0') * weight);
      text.remove_prefix(1);
    }
  }
  const std::optional<chrono::minutes> offset = parseOffset(text);
  if (!offset || !date.ok() || hour > 23 || minute > 59 || second > 60) {
    return std::nullopt;
  }
  // An offset or a leap second can carry a time out of the years that `formatTime` prints.
  const auto time = chrono::sys_days(date) + sinceMidnight - *offset;
  if (time < chrono::sys_days(chrono::year(0) / 1 / 1) ||
      time >= chrono::sys_days(chrono::year(10'000) / 1 / 1)) {
    return std::nullopt;
  }
  return time.time_since_epoch().count();
}

std::int64_t detail::readTime(const JsonValue& json) {
  const std::optional<std::int64_t> time =
      parseTime(json.isString() ? json.string(kMaxNameBytes) : "");
  if (!time) {
    json.fail(R"(expected an RFC 3339 time such as "2031-04-09T17:30:00Z")");
  }
  return *time;
}

}  // namespace VoxelForgeCore

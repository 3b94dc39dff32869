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
  text.remove_prefix(text.starts_with(' ') ? 1 : 0);
  if (text == "Z" || text == "z" || text == "UTC") {
    return chrono::minutes(0);
  }
  if (!text.starts_with('+') && !text.starts_with('-')) {
    return std::nullopt;
  }
  const bool hasMinutes = matches(text, "?99:99") || matches(text, "?9999");
  if (!hasMinutes && !matches(text, "?99")) {
    return std::nullopt;
  }
  const int hours = twoDigits(text, 1);
  const int minutes = hasMinutes ? twoDigits(text, text.size() - 2) : 0;
  if (hours > 23 || minutes > 59) {
    return std::nullopt;
  }
  return chrono::minutes(hours * 60 + minutes) * (text[0] == '-' ? -1 : 1);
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
  const std::string text = json.isString() ? json.string(kMaxNameBytes) : "";
  const std::optional<std::int64_t> time = parseTime(text);
  if (!time) {
    json.fail(parseTime(text + "Z")
                  ? R"(it has no offset from UTC; end it with Z, or one such as +02:00)"
                  : R"(expected an RFC 3339 time such as "2031-04-09T17:30:00Z", with a date )"
                    "that exists, seconds and an offset from UTC");
  }
  return *time;
}

}  // namespace VoxelForgeCore

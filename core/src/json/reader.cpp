#include "json/reader.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <nlohmann/json.hpp>

#include "json/syntax.h"

namespace VoxelForgeCore::detail {
namespace {

using nlohmann::json;

/// Doubles hold every integer up to this.
constexpr double kLargestExactInteger = 9007199254740992.0;

template <typename Integer>
bool readDigits(std::string_view text, int base, Integer& result) {
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), result, base);
  return status == std::errc() && end == text.data() + text.size();
}

std::optional<std::int64_t> exactInteger(const json& value) {
  if (value.is_number_float()) {
    const double number = value.get<double>();
    if (std::abs(number) < kLargestExactInteger && number == std::floor(number)) {
      return static_cast<std::int64_t>(number);
    }
  } else if (value.is_number_unsigned() ? std::in_range<std::int64_t>(value.get<std::uint64_t>())
                                        : value.is_number_integer()) {
    return value.get<std::int64_t>();
  }
  return std::nullopt;
}

}  // namespace

std::string quote(std::string_view text) {
  const std::string shown =
      std::string(text.substr(0, kLongestQuote)) + (text.size() > kLongestQuote ? "..." : "");
  return json(shown).dump(-1, ' ', true, json::error_handler_t::replace);
}

JsonValue::JsonValue(std::shared_ptr<const json> value, std::string path)
    : value_(std::move(value)), path_(std::move(path)) {}

JsonValue JsonValue::parse(std::string_view text, std::size_t maxBytes, std::string rootPath) {
  if (text.size() > maxBytes) {
    throw InputError(rootPath, "longer than the limit of " + std::to_string(maxBytes) + " bytes");
  }
  checkSyntax(text, rootPath);
  return {std::make_shared<const json>(json::parse(text, nullptr, true, /*ignore_comments=*/true)),
          std::move(rootPath)};
}

void JsonValue::fail(const std::string& cause) const { throw InputError(path_, cause); }

void JsonValue::failExpecting(const std::string& expected) const {
  const std::string found = isString()   ? quote(value_->get_ref<const std::string&>())
                            : isArray()  ? "a list of " + std::to_string(value_->size())
                            : isObject() ? "an object"
                                         : dump();
  fail("expected " + expected + ", found " + found);
}

void JsonValue::failExpectingLiteral(const std::string& expected) const {
  const auto* text = value_->get_ptr<const std::string*>();
  const bool onlyQuoted = text != nullptr && text->size() <= kLongestQuote && json::accept(*text);
  failExpecting(expected + (onlyQuoted ? ", without quotes" : ""));
}

bool JsonValue::isNull() const { return value_->is_null(); }
bool JsonValue::isNumber() const { return value_->is_number(); }
bool JsonValue::isString() const { return value_->is_string(); }
bool JsonValue::isArray() const { return value_->is_array(); }
std::size_t JsonValue::size() const { return value_->size(); }
bool JsonValue::isObject() const { return value_->is_object(); }

bool JsonValue::boolean() const {
  if (!value_->is_boolean()) {
    failExpectingLiteral("true or false");
  }
  return value_->get<bool>();
}

double JsonValue::number(double lowest, double highest) const {
  if (!value_->is_number() || value_->get<double>() < lowest || value_->get<double>() > highest) {
    failExpectingLiteral(std::isinf(lowest) && std::isinf(highest)
                             ? "a number"
                             : "a number from " + formatNumber(lowest) + " to " +
                                   formatNumber(highest));
  }
  return value_->get<double>() + 0.0;  // Turns -0 into 0.
}

std::int64_t JsonValue::integer(std::int64_t lowest, std::int64_t highest) const {
  const std::optional<std::int64_t> whole = exactInteger(*value_);
  if (!whole || *whole < lowest || *whole > highest) {
    failExpectingLiteral(lowest == highest ? std::to_string(lowest)
                                           : "a whole number from " + std::to_string(lowest) +
                                                 " to " + std::to_string(highest));
  }
  return *whole;
}

std::uint64_t JsonValue::bits64() const {
  if (value_->is_number_unsigned()) {
    return value_->get<std::uint64_t>();
  }
  if (const std::optional<std::int64_t> whole = exactInteger(*value_)) {
    return static_cast<std::uint64_t>(*whole);
  }
  if (isString()) {
    const auto& text = value_->get_ref<const std::string&>();
    if (std::uint64_t bits = 0; readDigits(text, 10, bits)) {
      return bits;
    }
    if (std::int64_t negative = 0; readDigits(text, 10, negative)) {
      return static_cast<std::uint64_t>(negative);
    }
  }
  failExpecting("a whole number that fits in 64 bits");
}

std::uint64_t JsonValue::hash() const {
  std::uint64_t bits = 0;
  const auto* text = value_->get_ptr<const std::string*>();
  if (text == nullptr || text->size() != 16 || !readDigits(*text, 16, bits)) {
    failExpecting("a string of 16 hexadecimal digits");
  }
  return bits;
}

std::string JsonValue::string(std::size_t maxBytes) const {
  const auto* text = value_->get_ptr<const std::string*>();
  if (text == nullptr || text->size() > maxBytes) {
    failExpecting("a string of at most " + std::to_string(maxBytes) + " bytes");
  }
  return *text;
}

std::size_t JsonValue::choice(const Names& names) const {
  if (!isString()) {
    failExpecting(names.empty() ? "a name" : "a name such as " + quote(names.front()));
  }
  const auto& text = value_->get_ref<const std::string&>();
  const auto match = std::ranges::find_if(names, [&](auto name) { return sameName(name, text); });
  if (match == names.end()) {
    fail("unknown name " + quote(text) + "; " + suggestName(text, names));
  }
  return static_cast<std::size_t>(match - names.begin());
}

Vec3d JsonValue::vector(double limit) const {
  if (!isArray() || value_->size() != 3) {
    failExpecting("[x, y, z]");
  }
  const std::vector<JsonValue> parts = elements(3, 3);
  return {parts[0].number(-limit, limit), parts[1].number(-limit, limit),
          parts[2].number(-limit, limit)};
}

std::vector<JsonValue> JsonValue::elements(std::size_t fewest, std::size_t most) const {
  if (!isArray() || value_->size() < fewest || value_->size() > most) {
    const std::string upTo = fewest == most ? "" : " to " + std::to_string(most);
    failExpecting("a list of " + std::to_string(fewest) + upTo + " items");
  }
  std::vector<JsonValue> result;
  result.reserve(value_->size());
  for (const json& element : *value_) {
    result.push_back({{value_, &element}, path_ + "[" + std::to_string(result.size()) + "]"});
  }
  return result;
}

const json& JsonValue::object() const {
  if (!isObject()) {
    failExpecting("an object");
  }
  return *value_;
}

JsonValue JsonValue::member(const std::string& key, const json& value) const {
  return {{value_, &value}, memberPath(path_, key)};
}

void JsonValue::allowKeys(const Names& keys) const {
  std::vector<bool> seen(keys.size());
  for (const auto& item : object().items()) {
    const auto match =
        std::ranges::find_if(keys, [&](auto key) { return sameName(key, item.key()); });
    if (match == keys.end()) {
      member(item.key(), item.value()).fail("unknown key; " + suggestName(item.key(), keys));
    }
    const auto position = static_cast<std::size_t>(match - keys.begin());
    if (seen[position]) {
      member(item.key(), item.value()).fail("this key is repeated, in another spelling");
    }
    seen[position] = true;
  }
}

std::optional<JsonValue> JsonValue::find(std::string_view key) const {
  for (const auto& item : object().items()) {
    if (sameName(key, item.key())) {
      return member(item.key(), item.value());
    }
  }
  return std::nullopt;
}

JsonValue JsonValue::require(std::string_view key) const {
  std::optional<JsonValue> found = find(key);
  if (!found) {
    fail("the key " + quote(key) + " is missing");
  }
  return *std::move(found);
}

std::vector<std::pair<std::string, JsonValue>> JsonValue::members() const {
  std::vector<std::pair<std::string, JsonValue>> result;
  for (const auto& item : object().items()) {
    result.emplace_back(item.key(), member(item.key(), item.value()));
  }
  return result;
}

std::string JsonValue::dump() const { return value_->dump(); }

}  // namespace VoxelForgeCore::detail

#include "json/syntax.h"

#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "json/reader.h"

namespace VoxelForgeCore::detail {
namespace {

using nlohmann::json;

/// When the parser fails, it spells out each control character in eight bytes, and copies that text
/// many times.
constexpr std::ptrdiff_t kMaxControlCharacters = 1'048'576;

/// Where an editor shows the byte at `offset`. Text with no line end has only columns.
std::string placeInText(std::string_view text, std::size_t offset) {
  std::size_t line = 1;
  std::size_t column = 1;
  for (std::size_t index = text.starts_with("\xEF\xBB\xBF") ? 3 : 0; index < offset; ++index) {
    if (text[index] == '\n' || (text[index] == '\r' && text.substr(index, 2) != "\r\n")) {
      ++line;
      column = 1;
    } else if ((text[index] & 0xC0) != 0x80) {
      ++column;
    }
  }
  const bool hasLines = text.find_first_of("\r\n") != std::string_view::npos;
  return (hasLines ? "line " + std::to_string(line) + ", " : "") + "column " +
         std::to_string(column);
}

/// The parser's finding in a writer's terms. `rest` is the text from where the parser stopped.
std::string causeOfSyntaxError(std::string_view finding, std::string_view rest, bool inList) {
  // The finding starts with an error code and a place, and may end with much of the input.
  finding = finding.substr(0, std::min<std::size_t>(finding.find("; last read"), 300));
  const std::size_t dash = finding.find(" - ");
  finding.remove_prefix(dash == std::string_view::npos ? finding.find("] ") + 2 : dash + 3);

  if (finding.ends_with("ill-formed UTF-8 byte")) {
    return "not UTF-8 text; save it as UTF-8";
  }
  if (rest.empty()) {
    return "it ends too early; a closing quote or bracket is missing, or it was cut short";
  }
  if (finding.starts_with("invalid string: control character") &&
      (rest.front() == '\n' || rest.front() == '\r')) {
    return "a string has no closing quote on its line";
  }
  if (finding == "unexpected '}'; expected string literal" ||
      (inList && finding.starts_with("unexpected ']'"))) {
    return "a comma comes before the closing bracket; remove it";
  }
  if (finding == "unexpected number literal; expected string literal") {
    return "a number stands where a key belongs; a decimal takes a point, not a comma";
  }
  if (finding.ends_with("expected '}'") || finding.ends_with("expected ']'")) {
    return std::string(finding) + " or a comma before it";
  }
  if (finding != "invalid literal") {
    return std::string(finding);
  }
  if ((rest.front() & 0x80) != 0) {
    return "a character that is not ASCII, such as a curly quote, a dash or a non-breaking space; "
           "retype it";
  }
  if (rest.starts_with("```")) {
    return "a Markdown fence was copied with the text; remove it";
  }
  return rest.front() == '#' ? "a comment starts with //, not with #"
                             : "keys and text need double quotes; the only bare words are true, "
                               "false and null";
}

class SyntaxCheck final : public json::json_sax_t {
 public:
  SyntaxCheck(std::string_view text, std::string_view rootPath)
      : text_(text), rootPath_(rootPath) {}

  bool null() override { return value(); }
  bool boolean(bool) override { return value(); }
  bool number_integer(number_integer_t) override { return value(); }
  bool number_unsigned(number_unsigned_t) override { return value(); }
  bool string(string_t&) override { return value(); }
  bool binary(binary_t&) override { return value(); }
  bool start_object(std::size_t) override { return open(); }
  bool start_array(std::size_t) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  /// The parser rounds a whole number past 64 bits. Other fields have ranges that refuse one, but a
  /// game's metadata would lose the end of a long id.
  bool number_float(number_float_t, const string_t& digits) override {
    value();
    const auto isMetadata = [](const Level& level) { return sameName(level.key, "metadata"); };
    if (digits.find_first_of(".eE") == string_t::npos && std::ranges::any_of(levels_, isMetadata)) {
      throw InputError(path(), "this number does not fit in 64 bits; put it in quotes");
    }
    return true;
  }

  bool key(string_t& name) override {
    levels_.back().key = name;
    if (!levels_.back().keys.insert(name).second) {
      throw InputError(path(), "this key is repeated");
    }
    return true;
  }

  bool parse_error(std::size_t bytesRead, const std::string&,
                   const json::exception& failure) override {
    const std::size_t offset = std::min(bytesRead - 1, text_.size());
    const std::string_view finding = failure.what();
    if (values_ == 0 && finding.find("- unexpected end of input") != std::string_view::npos) {
      throw InputError(rootPath_, "not valid JSON: it is empty, or holds only comments");
    }
    const bool inList =
        !levels_.empty() && levels_.back().keys.empty() && levels_.back().values > 0;
    throw InputError(rootPath_, "not valid JSON at " + placeInText(text_, offset) + ": " +
                                    causeOfSyntaxError(finding, text_.substr(offset), inList));
  }

 private:
  struct Level {
    std::set<std::string> keys;
    std::string key;
    std::size_t values = 0;
  };

  bool value() {
    if (!levels_.empty()) {
      ++levels_.back().values;
    }
    if (++values_ > kMaxJsonValues) {
      throw InputError(path(), "past the limit of " + std::to_string(kMaxJsonValues) + " values");
    }
    return true;
  }

  bool open() {
    value();
    if (levels_.size() == kMaxJsonDepth) {
      throw InputError(path(), "nested more than " + std::to_string(kMaxJsonDepth) + " deep");
    }
    levels_.emplace_back();
    return true;
  }

  bool close() {
    levels_.pop_back();
    return true;
  }

  std::string path() const {
    std::string text = rootPath_;
    for (const Level& level : levels_) {
      text = level.keys.empty() ? text + "[" + std::to_string(level.values - 1) + "]"
                                : memberPath(text, level.key);
    }
    return text;
  }

  std::string_view text_;
  std::string rootPath_;
  std::vector<Level> levels_;
  std::size_t values_ = 0;
};

}  // namespace

void checkSyntax(std::string_view text, const std::string& rootPath) {
  // The parser takes a zero byte for the end of the text, and would drop whatever follows.
  if (text.find('\0') != std::string_view::npos) {
    throw InputError(rootPath,
                     "not UTF-8 text: it holds zero bytes, as UTF-16 does; save it as UTF-8");
  }
  if (std::ranges::count_if(text, [](unsigned char letter) { return letter < ' '; }) >
      kMaxControlCharacters) {
    throw InputError(rootPath, "past the limit of " + std::to_string(kMaxControlCharacters) +
                                   " tabs and line ends");
  }
  SyntaxCheck check(text, rootPath);
  json::sax_parse(text, &check, json::input_format_t::json, /*strict=*/true,
                  /*ignore_comments=*/true);
}

std::string memberPath(const std::string& parent, const std::string& key) {
  const auto isPlain = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  };
  const bool plain =
      !key.empty() && key.size() <= kLongestQuote && std::ranges::all_of(key, isPlain);
  return parent + (parent.empty() ? "" : ".") + (plain ? key : quote(key));
}

}  // namespace VoxelForgeCore::detail

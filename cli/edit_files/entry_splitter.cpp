#include "cli/edit_files/entry_splitter.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "VoxelForgeCore/edit_log.h"
#include "cli/arguments/command.h"

namespace voxelforge::cli {
namespace {

using VoxelForgeCore::kMaxLogLineBytes;

std::string_view after(std::string_view text, std::string_view skipped) {
  return text.substr(std::min(text.find_first_not_of(skipped), text.size()));
}

std::string_view afterSeparators(std::string_view text) { return after(text, " \t,"); }

/// Whether `text` may follow an entry on the same line. Any other text shows that a closing brace
/// came too early, and the part before it must not be taken for a whole entry.
bool mayFollowEntry(std::string_view text, bool isInList) {
  text = isInList ? afterSeparators(text) : after(text, " \t");
  return text.empty() || text.starts_with(kByteOrderMark) ||
         std::string_view(isInList ? "{]/#" : "{[/#").find(text.front()) != std::string_view::npos;
}

bool isWholeEntry(std::string_view line, const VoxelForgeCore::Palette& palette) {
  line = afterSeparators(line.substr(0, line.find_last_not_of(" \t,") + 1));
  std::string ignored;
  return line.starts_with('{') && VoxelForgeCore::parseLogLine(line, ignored, palette);
}

/// Follows braces outside strings and comments, to tell where an entry ends.
class Nesting {
 public:
  explicit Nesting(bool isInList) : isInList_(isInList) {}

  bool isOpen() const { return depth_ > 0 || inComment_; }
  bool isInComment() const { return inComment_; }

  /// How much of the line belongs to the entry.
  std::size_t read(std::string_view line) {
    bool inString = false;
    for (std::size_t position = 0; position < line.size(); ++position) {
      const std::string_view rest = line.substr(position);
      if (inString) {
        inString = rest.front() != '"';
        position += rest.front() == '\\' ? 1 : 0;
      } else if (rest.starts_with(inComment_ ? "*/" : "/*")) {
        inComment_ = !inComment_;
        ++position;
      } else if (!inComment_) {
        if (rest.starts_with("//")) {
          break;
        }
        inString = rest.front() == '"';
        depth_ += (rest.front() == '{' ? 1 : 0) - (rest.front() == '}' ? 1 : 0);
        if (rest.front() == '}' && depth_ == 0 && mayFollowEntry(rest.substr(1), isInList_)) {
          return position + 1;
        }
      }
    }
    return line.size();
  }

 private:
  const bool isInList_;
  int depth_ = 0;
  bool inComment_ = false;
};

}  // namespace

bool EntrySplitter::readLine() {
  rest_ = {};
  // If the read throws, `listLine_` stays 0, so that no second error reports an unclosed list.
  const std::size_t listLine = std::exchange(listLine_, 0);
  std::optional<std::string> line = file_.readLine(kMaxLogLineBytes);
  listLine_ = listLine;
  if (!line) {
    return false;
  }
  line_ = *std::move(line);
  rest_ = line_;
  return true;
}

void EntrySplitter::skipBlockComment() {
  const std::size_t firstLine = file_.lineNumber();
  rest_.remove_prefix(2);
  while (rest_.find("*/") == std::string_view::npos) {
    if (!readLine()) {
      abandon(firstLine, "this comment is never closed");
    }
  }
  rest_.remove_prefix(rest_.find("*/") + 2);
}

bool EntrySplitter::findEntry() {
  while (true) {
    rest_ = afterSeparators(rest_);
    if (rest_.empty() || rest_.starts_with("//") || rest_.starts_with('#')) {
      if (!readLine()) {
        return false;
      }
    } else if (rest_.starts_with("/*")) {
      skipBlockComment();
    } else if (rest_.starts_with(kByteOrderMark)) {
      rest_.remove_prefix(kByteOrderMark.size());
    } else if (rest_.starts_with(listLine_ == 0 ? '[' : ']')) {
      listLine_ = listLine_ == 0 ? file_.lineNumber() : 0;
      rest_.remove_prefix(1);
    } else {
      return true;
    }
  }
}

std::optional<std::string> EntrySplitter::next(const VoxelForgeCore::Palette& palette) {
  if (!findEntry()) {
    if (listLine_ != 0) {
      abandon(listLine_, "this list is never closed; the file may have been cut short");
    }
    return std::nullopt;
  }
  startLine_ = file_.lineNumber();
  std::string text;
  Nesting nesting(listLine_ != 0);
  while (true) {
    const std::size_t length = nesting.read(rest_);
    text += rest_.substr(0, length);
    rest_.remove_prefix(length);
    if (text.size() > kMaxLogLineBytes) {
      abandon(startLine_, fmt::format("the entry is not closed within the limit of {} bytes",
                                      kMaxLogLineBytes));
    }
    if (!nesting.isOpen() || !readLine()) {
      return text;
    }
    // An entry that was cut short must not swallow the whole ones after it.
    if (!nesting.isInComment() && isWholeEntry(rest_, palette)) {
      return text;
    }
    text += '\n';
  }
}

std::string EntrySplitter::place() const { return fmt::format("{}:{}", file_.name(), startLine_); }

void EntrySplitter::abandon(std::size_t line, const std::string& cause) {
  file_.abandon();
  rest_ = {};
  listLine_ = 0;
  startLine_ = line;
  throw Failure(place() + ": " + cause);
}

}  // namespace voxelforge::cli

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace voxelforge::cli {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// A text file that is being read, or stdin for the path `-`. What cannot be read throws Failure.
/// For one thread at a time.
class InputFile {
 public:
  explicit InputFile(const std::string& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  /// The path, or `stdin`.
  const std::string& name() const { return name_; }
  /// Of the line last read, from 1.
  std::size_t lineNumber() const { return lineNumber_; }

  /// The next line without its line end or byte order mark, as soon as it is whole. A line that is
  /// over the limit or holds a zero byte throws, and ends the input.
  std::optional<std::string> readLine(std::size_t maxBytes);
  /// Whether `readLine` can answer from what has been read already, and so cannot block.
  bool hasLineReady() const;
  std::string readAll(std::size_t maxBytes);
  /// Ends the input, and drops what is unread.
  void abandon();

 private:
  /// Appends to the buffer, or returns false at the end of the input.
  bool fill();
  /// The first line end at or after `from`, or else the end of the buffer.
  std::size_t lineEnd(std::size_t from) const;
  /// Passes over the second half of a CRLF, which may arrive after the first.
  void skipPairedLineFeed();
  [[noreturn]] void refuseLine(const std::string& cause);

  std::string name_;
  int descriptor_;
  std::string buffer_;
  /// Where the unread part of the buffer starts.
  std::size_t start_ = 0;
  std::size_t lineNumber_ = 0;
  bool afterReturn_ = false;
  bool ended_ = false;
};

}  // namespace voxelforge::cli

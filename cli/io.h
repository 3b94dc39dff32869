// Files and the standard streams. Whatever cannot be read or written throws Failure.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace voxelforge::cli {

/// To the hard limit. Each connection is a file, and the usual soft limit is 1,024.
void raiseOpenFileLimit();

/// Writes to stdout, buffered. The buffer is flushed when the command returns.
void print(std::string_view text);
void flushOutput();

/// Writes one line to stderr, through `printable`.
void printNote(std::string_view text);

/// The text with its control characters escaped, so that it cannot drive a terminal.
std::string printable(std::string_view text);

/// A file that is being read, or stdin for the path `-`. For one thread at a time.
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

  /// The next line without its line end or byte order mark, as soon as it is whole. A line
  /// over the limit throws, and ends the input.
  std::optional<std::string> readLine(std::size_t maxBytes);
  /// Whether `readLine` can answer from what has been read already, and so cannot block.
  bool hasLineReady() const;
  std::string readAll(std::size_t maxBytes);

 private:
  /// Appends to the buffer, or returns false at the end of the input.
  bool fill();
  /// Where the next line ends, or else the buffer does.
  std::size_t lineEnd() const;
  /// Passes over the second half of a CRLF, which may arrive after the first.
  void skipPairedLineFeed();

  std::string name_;
  int descriptor_;
  std::string buffer_;
  /// Where the unread part of the buffer starts.
  std::size_t start_ = 0;
  std::size_t lineNumber_ = 0;
  bool afterReturn_ = false;
  bool ended_ = false;
};

void writeFile(const std::string& path, std::string_view bytes);

/// The end of a path from its last dot, in lower case.
std::string extensionOf(const std::string& path);

}  // namespace voxelforge::cli

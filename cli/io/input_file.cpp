#include "cli/io/input_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "cli/arguments/command.h"
#include "cli/io/streams.h"

namespace voxelforge::cli {

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? "stdin" : path),
      descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) {
    failWithErrno("read", name_);
  }
}

InputFile::~InputFile() { close(descriptor_); }

bool InputFile::fill() {
  buffer_.erase(0, std::exchange(start_, 0));
  std::array<char, 65'536> chunk;
  const ssize_t count = ended_ ? 0 : read(descriptor_, chunk.data(), chunk.size());
  ended_ = count <= 0;
  if (count < 0) {
    failWithErrno("read", name_);
  }
  buffer_.append(chunk.data(), static_cast<std::size_t>(count));
  skipPairedLineFeed();
  return !ended_;
}

std::size_t InputFile::lineEnd(std::size_t from) const {
  const auto isLineEnd = [](char letter) { return letter == '\n' || letter == '\r'; };
  return std::find_if(buffer_.data() + from, buffer_.data() + buffer_.size(), isLineEnd) -
         buffer_.data();
}

void InputFile::skipPairedLineFeed() {
  if (start_ < buffer_.size() && std::exchange(afterReturn_, false) && buffer_[start_] == '\n') {
    ++start_;
  }
}

bool InputFile::hasLineReady() const { return lineEnd(start_) < buffer_.size(); }

void InputFile::abandon() {
  ended_ = true;
  start_ = buffer_.size();
}

void InputFile::refuseLine(const std::string& cause) {
  abandon();
  throw Failure(fmt::format("{}:{}: {}", name_, lineNumber_, cause));
}

std::optional<std::string> InputFile::readLine(std::size_t maxBytes) {
  std::size_t length = lineEnd(start_) - start_;
  while (start_ + length == buffer_.size() && length <= maxBytes && fill()) {
    length = lineEnd(start_ + length) - start_;
  }
  if (start_ == buffer_.size()) {
    return std::nullopt;
  }
  ++lineNumber_;
  if (length > maxBytes) {
    refuseLine(fmt::format("the line is longer than the limit of {} bytes", maxBytes));
  }
  std::string line = buffer_.substr(start_, length);
  if (line.find('\0') != std::string::npos) {
    refuseLine("not UTF-8 text: it holds zero bytes, as UTF-16 does; save it as UTF-8");
  }
  afterReturn_ = buffer_[start_ + length] == '\r';
  start_ = std::min(start_ + length + 1, buffer_.size());
  skipPairedLineFeed();
  if (line.starts_with(kByteOrderMark)) {
    line.erase(0, kByteOrderMark.size());
  }
  return line;
}

std::string InputFile::readAll(std::size_t maxBytes) {
  while (fill()) {
    if (buffer_.size() > maxBytes) {
      throw Failure(fmt::format("{}: longer than the limit of {} bytes", name_, maxBytes));
    }
  }
  return std::exchange(buffer_, {});
}

}  // namespace voxelforge::cli

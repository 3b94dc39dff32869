#include "cli/io.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

#include <fmt/format.h>

#include "cli/command.h"

namespace voxelforge::cli {
namespace {

[[noreturn]] void failWithErrno(std::string_view verb, std::string_view name) {
  throw Failure(fmt::format("cannot {} {}: {}", verb, name, std::strerror(errno)));
}

}  // namespace

void raiseOpenFileLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
    failWithErrno("write", "stdout");
  }
}

void flushOutput() {
  if (std::fflush(stdout) != 0) {
    failWithErrno("write", "stdout");
  }
}

void printNote(std::string_view text) { std::fputs((printable(text) + "\n").c_str(), stderr); }

std::string printable(std::string_view text) {
  std::string shown;
  for (const unsigned char letter : text) {
    shown += std::iscntrl(letter) != 0 ? fmt::format("\\x{:02x}", letter)
                                       : std::string(1, static_cast<char>(letter));
  }
  return shown;
}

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

std::size_t InputFile::lineEnd() const {
  const auto isLineEnd = [](char letter) { return letter == '\n' || letter == '\r'; };
  return std::find_if(buffer_.data() + start_, buffer_.data() + buffer_.size(), isLineEnd) -
         buffer_.data();
}

void InputFile::skipPairedLineFeed() {
  if (start_ < buffer_.size() && std::exchange(afterReturn_, false) && buffer_[start_] == '\n') {
    ++start_;
  }
}

bool InputFile::hasLineReady() const { return lineEnd() < buffer_.size(); }

std::optional<std::string> InputFile::readLine(std::size_t maxBytes) {
  while (!hasLineReady() && buffer_.size() - start_ <= maxBytes && fill()) {
  }
  if (start_ == buffer_.size()) {
    return std::nullopt;
  }
  ++lineNumber_;
  const std::size_t end = lineEnd();
  if (end - start_ > maxBytes) {
    ended_ = true;
    start_ = buffer_.size();
    throw Failure(fmt::format("{}:{}: the line is longer than the limit of {} bytes", name_,
                              lineNumber_, maxBytes));
  }
  std::string line = buffer_.substr(start_, end - start_);
  start_ = std::min(end + 1, buffer_.size());
  afterReturn_ = buffer_[end] == '\r';
  skipPairedLineFeed();
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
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

void writeFile(const std::string& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  file.close();
  if (!file) {
    failWithErrno("write", path);
  }
}

std::string extensionOf(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension().string();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  return extension;
}

}  // namespace voxelforge::cli

#include "cli/io/streams.h"

#include <sys/resource.h>

#include <cctype>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include <fmt/format.h>

#include "cli/arguments/command.h"

namespace voxelforge::cli {

void raiseOpenFileLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

void failWithErrno(std::string_view verb, std::string_view name) {
  throw Failure(fmt::format("cannot {} {}: {}", verb, name, std::strerror(errno)));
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

}  // namespace voxelforge::cli

// The standard streams, and what the readers and writers of files share.
#pragma once

#include <string>
#include <string_view>

namespace voxelforge::cli {

/// To the hard limit. Each connection is a file, and the usual soft limit is 1,024.
void raiseOpenFileLimit();

/// Throws Failure, as in `cannot VERB NAME: No space left on device`.
[[noreturn]] void failWithErrno(std::string_view verb, std::string_view name);

/// Writes to stdout, or throws Failure. The buffer is flushed when the command returns.
void print(std::string_view text);
void flushOutput();

/// Writes one line to stderr, through `printable`.
void printNote(std::string_view text);

/// The text with its control characters escaped, so that it cannot drive a terminal.
std::string printable(std::string_view text);

}  // namespace voxelforge::cli

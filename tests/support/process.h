// Real child processes for tests. Whatever goes wrong, or takes past its deadline, throws.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/temp_dir.h"

namespace voxelforge::test {

using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second);

/// The text's lines, without their line ends.
Words splitLines(std::string_view text);

/// The command that runs this build's `voxelforge` with the arguments. A test that uses it needs
/// `add_dependencies(TEST voxelforge)`.
Words voxelforgeCommand(const Words& arguments);

struct Outcome {
  /// 128 plus the signal's number if a signal ended the process.
  int exitCode{};
  /// What `readLine` had not taken.
  std::string out;
  std::string err;
  /// User and system time.
  double cpuSeconds{};
};

/// A running child, killed when this object goes. For one thread at a time.
class Process {
 public:
  /// How long any one call may wait.
  static constexpr std::chrono::seconds kDeadline{180};

  /// Looks the first word up in PATH. To set variables, start the command with `env`.
  explicit Process(Words command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Writes to its stdin. What a child that has closed it does not take is dropped.
  void write(std::string_view input);
  void closeInput();
  /// The next line of its stdout, or nothing once that has ended.
  std::optional<std::string> readLine();
  /// All that it has written to stderr so far.
  std::string errorOutput() const;

  pid_t id() const { return id_; }
  void signal(int number) const;
  /// Closes its stdin, and waits for it to end. Call it once.
  Outcome wait();

 private:
  /// Waits until it has read some output or written some of `input`, which it then shortens.
  void exchange(std::string_view& input, std::chrono::steady_clock::time_point deadline);

  TempDir scratch_;
  std::string name_;
  pid_t id_ = 0;
  int input_ = -1;
  int output_ = -1;
  std::string unread_;
};

/// Runs a command to its end.
Outcome run(Words command, std::string_view input = "");
Outcome runVoxelforge(const Words& arguments, std::string_view input = "");

}  // namespace voxelforge::test

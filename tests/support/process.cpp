#include "tests/support/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace voxelforge::test {
namespace {

using Clock = std::chrono::steady_clock;

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
      throw std::system_error(errno, std::generic_category(), "pipe");
    }
    readEnd = ends[0];
    writeEnd = ends[1];
  }

  int readEnd;
  int writeEnd;
};

void closeOnce(int& descriptor) {
  if (descriptor >= 0) {
    close(std::exchange(descriptor, -1));
  }
}

double toSeconds(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
}

}  // namespace

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Words splitLines(std::string_view text) {
  Words lines;
  while (!text.empty()) {
    lines.emplace_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

Words voxelforgeCommand(const Words& arguments) { return Words{VOXELFORGE_BINARY} + arguments; }

Process::Process(Words command) : name_(command.front()) {
  // Writing to a child that has gone must not end the test. The child gets the default back.
  std::signal(SIGPIPE, SIG_IGN);
  sigset_t defaults;
  sigemptyset(&defaults);
  sigaddset(&defaults, SIGPIPE);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &defaults);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  // Its stderr is a file, so that a child that logs a lot never blocks.
  const Pipe toChild;
  const Pipe fromChild;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, toChild.readEnd, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fromChild.writeEnd, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, scratch_.write("stderr", "").c_str(),
                                   O_WRONLY | O_APPEND, 0);

  std::vector<char*> words;
  for (std::string& word : command) {
    words.push_back(word.data());
  }
  words.push_back(nullptr);
  const int status = posix_spawnp(&id_, words[0], &actions, &attributes, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  close(toChild.readEnd);
  close(fromChild.writeEnd);
  input_ = toChild.writeEnd;
  output_ = fromChild.readEnd;
  if (status != 0) {
    closeOnce(input_);
    closeOnce(output_);
    throw std::system_error(status, std::generic_category(), name_);
  }
  fcntl(input_, F_SETFL, O_NONBLOCK);
}

Process::~Process() {
  if (id_ != 0) {
    signal(SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  closeOnce(input_);
  closeOnce(output_);
}

void Process::exchange(std::string_view& input, Clock::time_point deadline) {
  if (Clock::now() > deadline) {
    throw std::runtime_error(name_ + " kept us waiting too long; its stderr:\n" + errorOutput());
  }
  std::array<pollfd, 2> waits = {{{output_, POLLIN}, {input.empty() ? -1 : input_, POLLOUT}}};
  const int patienceMilliseconds = output_ < 0 && input.empty() ? 1 : 1000;
  poll(waits.data(), waits.size(), patienceMilliseconds);
  if (waits[0].revents != 0) {
    std::array<char, 65'536> chunk;
    const ssize_t count = read(output_, chunk.data(), chunk.size());
    if (count > 0) {
      unread_.append(chunk.data(), static_cast<std::size_t>(count));
    } else {
      closeOnce(output_);
    }
  }
  if (waits[1].revents != 0) {
    const ssize_t count = ::write(input_, input.data(), input.size());
    if (count >= 0) {
      input.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno != EAGAIN) {
      closeInput();
    }
  }
}

void Process::write(std::string_view input) {
  const auto deadline = Clock::now() + kDeadline;
  while (!input.empty() && input_ >= 0) {
    exchange(input, deadline);
  }
}

void Process::closeInput() { closeOnce(input_); }

std::optional<std::string> Process::readLine() {
  const auto deadline = Clock::now() + kDeadline;
  std::string_view noInput;
  while (unread_.find('\n') == std::string::npos) {
    if (output_ < 0) {
      return std::nullopt;
    }
    exchange(noInput, deadline);
  }
  std::string line = unread_.substr(0, unread_.find('\n'));
  unread_.erase(0, line.size() + 1);
  return line;
}

std::string Process::errorOutput() const { return readFile(scratch_.file("stderr")); }

void Process::signal(int number) const {
  if (id_ != 0) {
    kill(id_, number);
  }
}

Outcome Process::wait() {
  if (id_ == 0) {
    throw std::logic_error(name_ + " has been waited for already");
  }
  closeInput();
  const auto deadline = Clock::now() + kDeadline;
  std::string_view noInput;
  int status = 0;
  rusage usage{};
  while (output_ >= 0 || wait4(id_, &status, WNOHANG, &usage) != id_) {
    exchange(noInput, deadline);
  }
  id_ = 0;
  return {.exitCode = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .out = std::move(unread_),
          .err = errorOutput(),
          .cpuSeconds = toSeconds(usage.ru_utime) + toSeconds(usage.ru_stime)};
}

Outcome run(Words command, std::string_view input) {
  Process process(std::move(command));
  process.write(input);
  return process.wait();
}

Outcome runVoxelforge(const Words& arguments, std::string_view input) {
  return run(voxelforgeCommand(arguments), input);
}

}  // namespace voxelforge::test

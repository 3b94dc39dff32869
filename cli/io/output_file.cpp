#include "cli/io/output_file.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <random>
#include <utility>

#include <fmt/format.h>

#include "cli/io/streams.h"

namespace voxelforge::cli {
namespace {

/// False on a failure, whose cause is in errno.
bool fillFile(const std::filesystem::path& path, const std::function<void(std::ostream&)>& fill) {
  std::ofstream file(path, std::ios::binary);
  if (file) {
    fill(file);
    file.close();
  }
  return !file.fail();
}

}  // namespace

OutputFile::OutputFile(std::string path) : name_(std::move(path)) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(name_, ignored);
  if (is_directory(status)) {
    errno = EISDIR;
    failWithErrno("write", name_);
  }
  if (access(name_.c_str(), W_OK) != 0 && (errno != ENOENT || name_.empty())) {
    failWithErrno("write", name_);
  }
  // Such a name stands for an open descriptor, which would still refer to the old file after a
  // rename.
  const bool isDescriptor = name_.starts_with("/dev/") || name_.starts_with("/proc/");
  const bool isDanglingLink = !exists(status) && std::filesystem::is_symlink(name_, ignored);
  if (is_other(status) || (isDescriptor && exists(status)) || isDanglingLink) {
    return;
  }
  target_ = exists(status) ? std::filesystem::canonical(name_) : std::filesystem::absolute(name_);
  if (access(target_.parent_path().c_str(), W_OK) != 0) {
    if (!exists(status)) {
      failWithErrno("write", name_);
    }
    target_.clear();
  }
}

void OutputFile::write(const std::function<void(std::ostream&)>& fill) const {
  if (target_.empty()) {
    if (!fillFile(name_, fill)) {
      failWithErrno("write", name_);
    }
    return;
  }
  const std::filesystem::path draft =
      target_.parent_path() / fmt::format(".voxelforge-{:08x}", std::random_device()());
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    failWithErrno("write", name_);
  }
  const absl::Cleanup discard = [&] {
    close(descriptor);
    unlink(draft.c_str());
  };
  if (exists(target_)) {
    permissions(draft, status(target_).permissions());
  }
  if (!fillFile(draft, fill) || fsync(descriptor) != 0 ||
      std::rename(draft.c_str(), target_.c_str()) != 0) {
    failWithErrno("write", name_);
  }
}

std::string extensionOf(const std::string& path) {
  return absl::AsciiStrToLower(std::filesystem::path(path).extension().string());
}

}  // namespace voxelforge::cli

#include "server/log/files.h"

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace voxelforge::server {

void hideFromOtherUsers(const std::filesystem::path& file) {
  struct stat status{};
  if (::stat(file.c_str(), &status) == 0 && (status.st_mode & S_IROTH) != 0) {
    ::chmod(file.c_str(), status.st_mode & S_IRWXU);
  }
}

absl::Status syncDirectory(const std::filesystem::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) {
    return lastSystemError();
  }
  const absl::Cleanup close = [descriptor] { ::close(descriptor); };
  return ::fsync(descriptor) == 0 ? absl::OkStatus() : lastSystemError();
}

absl::Status lastSystemError() {
  return absl::UnavailableError(std::generic_category().message(errno));
}

}  // namespace voxelforge::server

// A handle is a serial number cast to a pointer. It is looked up and never dereferenced, so a stale
// handle is an error and not a crash.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>

#include "failure.h"

namespace voxelforge::c {

static_assert(sizeof(std::uintptr_t) >= 8, "narrower handles would run out");

/// Shared by all tables, so that no handle of one kind is ever valid as another.
inline std::atomic<std::uintptr_t> lastHandle;

/// Thread-safe. Looking up a handle that it does not hold throws VF_BAD_HANDLE.
template <typename Handle, typename Object>
class HandleTable {
 public:
  /// `kind` names the handles in errors.
  explicit HandleTable(std::string kind) : kind_(std::move(kind)) {}

  Handle* add(std::shared_ptr<Object> object) {
    auto* handle = reinterpret_cast<Handle*>(++lastHandle);
    const std::lock_guard lock(mutex_);
    objects_.emplace(handle, std::move(object));
    return handle;
  }

  std::shared_ptr<Object> find(Handle* handle) {
    const std::lock_guard lock(mutex_);
    return entryOf(handle)->second;
  }

  std::shared_ptr<Object> take(Handle* handle) {
    const std::lock_guard lock(mutex_);
    return std::move(objects_.extract(entryOf(handle)).mapped());
  }

 private:
  auto entryOf(Handle* handle) {
    const auto entry = objects_.find(handle);
    if (entry == objects_.end()) {
      const char* cause = handle ? "is stale, or of another kind" : "is null";
      throw Failure(VF_BAD_HANDLE, kind_ + ": the handle " + cause);
    }
    return entry;
  }

  const std::string kind_;
  std::mutex mutex_;
  std::unordered_map<Handle*, std::shared_ptr<Object>> objects_;
};

}  // namespace voxelforge::c

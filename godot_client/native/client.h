// VoxelForgeClient: the C API, call for call. Structs are dictionaries, and points are
// PackedFloat64Arrays in voxels, since a Vector3 is too coarse far from the origin. A call that
// fails gives null, and `last_error` says why. Only the addon's own scripts use it.
#pragma once

#include <optional>
#include <span>

#include "variant.h"
#include "voxelforge/c/client.h"

namespace voxelforge::godot {

/// Belongs to one thread.
struct Client {
  Client() = default;
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() { close(); }

  void releaseEvent();
  void close();

  VfClient* handle = nullptr;
  /// The last one polled. It is kept so that a group's meshes can be read over several frames.
  VfEvent event = {};
  /// Offline, the Callable through which the library's thread reads the world's files.
  std::optional<Variant> readFile;
};

using Arguments = std::span<const Variant>;

struct Method {
  const char* name;
  int argumentCount;
  Variant (*call)(Client& client, Arguments arguments);
};

std::span<const Method> methods();

}  // namespace voxelforge::godot

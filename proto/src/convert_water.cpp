#include <algorithm>
#include <cmath>

#include "voxelforge/proto/convert.h"

namespace voxelforge::proto {

namespace core = VoxelForgeCore;

v1::Water toProto(const core::WaterMesh& water) {
  v1::Water message;
  message.set_hash(water.hash);
  const bool flows = std::ranges::any_of(
      water.vertices, [](const core::WaterVertex& vertex) { return vertex.flow != core::Vec2f{}; });
  for (const auto& [position, flow] : water.vertices) {
    message.add_positions(position.x);
    message.add_positions(position.y);
    message.add_positions(position.z);
    if (flows) {
      message.add_flows(flow.x);
      message.add_flows(flow.y);
    }
  }
  message.mutable_indices()->Add(water.indices.begin(), water.indices.end());
  return message;
}

absl::StatusOr<core::WaterMesh> fromProto(const v1::Water& message) {
  const auto& positions = message.positions();
  const auto& flows = message.flows();
  const auto& indices = message.indices();
  const int count = positions.size() / 3;
  const auto isFinite = [](float value) { return std::isfinite(value); };
  const auto isVertex = [count](std::int64_t index) { return index < count; };
  if (message.hash() == 0) {
    return absl::InvalidArgumentError("water.hash: must not be 0");
  }
  if (positions.size() % 3 != 0 || !std::all_of(positions.begin(), positions.end(), isFinite)) {
    return absl::InvalidArgumentError("water.positions: must be three finite numbers a vertex");
  }
  if ((!flows.empty() && flows.size() != 2 * count) ||
      !std::all_of(flows.begin(), flows.end(), isFinite)) {
    return absl::InvalidArgumentError("water.flows: must be two finite numbers a vertex, or none");
  }
  if (indices.empty() || indices.size() % 3 != 0 ||
      !std::all_of(indices.begin(), indices.end(), isVertex)) {
    return absl::InvalidArgumentError("water.indices: must be triangles of its vertices");
  }
  core::WaterMesh water{.indices = {indices.begin(), indices.end()}, .hash = message.hash()};
  for (int index = 0; index < count; ++index) {
    water.vertices.push_back(
        {{positions[3 * index], positions[3 * index + 1], positions[3 * index + 2]},
         flows.empty() ? core::Vec2f{} : core::Vec2f{flows[2 * index], flows[2 * index + 1]}});
  }
  return water;
}

}  // namespace voxelforge::proto

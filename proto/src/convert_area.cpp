#include "refusals.h"
#include "voxelforge/proto/convert.h"

namespace voxelforge::proto {
namespace {

using namespace VoxelForgeCore;
using CellMessages = google::protobuf::RepeatedPtrField<v1::AreaCell>;

void writeAreaView(const AreaView& view, v1::AreaView& message) {
  message.set_number(view.number);
  for (const Vec3d& viewpoint : view.viewpointsVoxels) {
    *message.add_viewpoints() = toProto(viewpoint);
  }
  if (view.lodCount) {
    message.set_lod_count(*view.lodCount);
  }
  if (view.radius) {
    message.set_radius(*view.radius);
  }
}

AreaView readAreaView(const v1::AreaView& message) {
  AreaView view{.number = message.number()};
  for (const v1::Vec3& viewpoint : message.viewpoints()) {
    view.viewpointsVoxels.push_back(fromProto(viewpoint));
  }
  if (message.has_lod_count()) {
    view.lodCount = message.lod_count();
  }
  if (message.has_radius()) {
    view.radius = message.radius();
  }
  return view;
}

void writeCells(const std::vector<AreaCell>& cells, CellMessages& messages) {
  for (const auto& [key, isDense, segment] : cells) {
    v1::AreaCell& message = *messages.Add();
    *message.mutable_key() = toProto(key);
    if (isDense) {
      message.set_dense(true);
    } else if (!segment.bytes().empty()) {
      message.set_segment(std::string(segment.bytes()));
    } else if (segment) {
      message.set_known_hash(segment.hash());
    }
  }
}

absl::Status readCells(const CellMessages& messages, std::vector<AreaCell>& cells) {
  for (const v1::AreaCell& message : messages) {
    std::string error;
    const std::optional<Asset> segment = message.content_case() == v1::AreaCell::kSegment
                                             ? Asset::fromBytes(message.segment(), error)
                                             : Asset::withheld(message.known_hash());
    if (!segment) {
      return absl::InvalidArgumentError("segment: " + error);
    }
    if (absl::Status status = refuseUnknownFields(message); !status.ok()) {
      return prefixed(status, "a cell's ");
    }
    cells.push_back({fromProto(message.key()), message.dense(), *segment});
  }
  return absl::OkStatus();
}

}  // namespace

v1::WatchAreaRequest toProto(const AreaRequest& request) {
  v1::WatchAreaRequest message;
  writeAreaView(request.view, *message.mutable_view());
  for (const HeldTile& known : request.known) {
    *message.add_known() = toProto(known);
  }
  return message;
}

AreaRequest fromProto(const v1::WatchAreaRequest& message) {
  AreaRequest request{readAreaView(message.view())};
  for (const v1::HeldTile& known : message.known()) {
    request.known.push_back(fromProto(known));
  }
  return request;
}

v1::WatchAreaResponse toProto(const AreaUpdate& update) {
  v1::WatchAreaResponse message;
  *message.mutable_cursor() = toProto(update.cursor);
  message.set_revised_at(update.revisedAt);
  if (update.view) {
    writeAreaView(*update.view, *message.mutable_view());
  }
  for (const TileKey& key : update.refined) {
    *message.add_refined() = toProto(key);
  }
  writeCells(update.cells, *message.mutable_cells());
  writeCells(update.appended, *message.mutable_appended());
  for (const auto& [key, box] : update.changes) {
    v1::AreaChange& change = *message.add_changes();
    *change.mutable_key() = toProto(key);
    *change.mutable_box() = toProto(box);
  }
  message.mutable_request_tags()->Add(update.requestTags.begin(), update.requestTags.end());
  message.set_continued(update.continued);
  return message;
}

absl::StatusOr<AreaUpdate> fromProto(const v1::WatchAreaResponse& message) {
  AreaUpdate update{.cursor = fromProto(message.cursor()),
                    .revisedAt = message.revised_at(),
                    .requestTags = {message.request_tags().begin(), message.request_tags().end()},
                    .continued = message.continued()};
  if (message.has_view()) {
    update.view = readAreaView(message.view());
  }
  for (const v1::TileKey& key : message.refined()) {
    update.refined.push_back(fromProto(key));
  }
  for (const v1::AreaChange& change : message.changes()) {
    update.changes.push_back({fromProto(change.key()), fromProto(change.box())});
  }
  absl::Status status = readCells(message.cells(), update.cells);
  status.Update(readCells(message.appended(), update.appended));
  if (!status.ok()) {
    return status;
  }
  return update;
}

}  // namespace voxelforge::proto

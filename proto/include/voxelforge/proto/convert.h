// The one place where messages become core types, and back.
//
// `fromProto` checks form, not range: the core and the server judge values. It answers
// UNIMPLEMENTED for what only a newer peer could have sent (an unknown enum value, brush field or
// kind of entry), and INVALID_ARGUMENT for what is missing or malformed.
#pragma once

#include <absl/status/statusor.h>

#include "VoxelForgeCore/VoxelForgeCore.h"
#include "voxelforge/v1/area.pb.h"
#include "voxelforge/v1/edits.pb.h"
#include "voxelforge/v1/moderation.pb.h"
#include "voxelforge/v1/queries.pb.h"
#include "voxelforge/v1/routes.pb.h"
#include "voxelforge/v1/tiles.pb.h"
#include "voxelforge/v1/types.pb.h"
#include "voxelforge/v1/world.pb.h"

namespace voxelforge::proto {

v1::Vec3 toProto(const VoxelForgeCore::Vec3d& vector);
VoxelForgeCore::Vec3d fromProto(const v1::Vec3& message);

v1::Box toProto(const VoxelForgeCore::VoxelBox& box);
VoxelForgeCore::VoxelBox fromProto(const v1::Box& message);

v1::TileKey toProto(const VoxelForgeCore::TileKey& key);
/// The key may not be valid; see `isValidTile`.
VoxelForgeCore::TileKey fromProto(const v1::TileKey& message);

v1::HeldTile toProto(const VoxelForgeCore::HeldTile& tile);
VoxelForgeCore::HeldTile fromProto(const v1::HeldTile& message);

v1::Water toProto(const VoxelForgeCore::WaterMesh& water);
/// The mesh is safe to draw: it has whole triangles of its own vertices, which are finite.
absl::StatusOr<VoxelForgeCore::WaterMesh> fromProto(const v1::Water& message);

v1::TileEncoding toProto(VoxelForgeCore::TileEncoding encoding);
absl::StatusOr<VoxelForgeCore::TileEncoding> fromProto(v1::TileEncoding encoding);

v1::BoxClassification toProto(VoxelForgeCore::BoxClassification classification);
absl::StatusOr<VoxelForgeCore::BoxClassification> fromProto(v1::BoxClassification classification);

v1::Cursor toProto(const VoxelForgeCore::LogCursor& cursor);
VoxelForgeCore::LogCursor fromProto(const v1::Cursor& message);

v1::WorldIdentity toProto(const VoxelForgeCore::WorldIdentity& identity);
VoxelForgeCore::WorldIdentity fromProto(const v1::WorldIdentity& message);

/// Leaves out what only the core needs: each stratum's ops, and `fullResolutionLodCount`.
v1::WorldConfiguration toProto(const VoxelForgeCore::WorldConfiguration& configuration);
absl::StatusOr<VoxelForgeCore::WorldConfiguration> fromProto(const v1::WorldConfiguration& message);

v1::Route toProto(const VoxelForgeCore::Route& route);
/// The route is as it was sent, with defaults filled in; see `normalizeRoute`.
VoxelForgeCore::Route fromProto(const v1::Route& message);

v1::AuditedRoute toProto(const VoxelForgeCore::AuditedRoute& audited);
/// A fault that only a newer server knows becomes `blocked`.
VoxelForgeCore::AuditedRoute fromProto(const v1::AuditedRoute& message);

/// Leaves `read` unset.
v1::QuerySpawnsRequest toProto(const VoxelForgeCore::SpawnQuery& query);
VoxelForgeCore::SpawnQuery fromProto(const v1::QuerySpawnsRequest& message);

v1::Spawn toProto(const VoxelForgeCore::Spawn& spawn);
VoxelForgeCore::Spawn fromProto(const v1::Spawn& message);

using YieldMessages = google::protobuf::RepeatedPtrField<v1::Yield>;
YieldMessages toProto(const VoxelForgeCore::Yields& yields);
absl::StatusOr<VoxelForgeCore::Yields> fromProto(const YieldMessages& messages);

v1::SequenceSet toProto(const VoxelForgeCore::SequenceSet& set);
/// The ranges may come in any order, and overlap.
absl::StatusOr<VoxelForgeCore::SequenceSet> fromProto(const v1::SequenceSet& message);

v1::EditFilter toProto(const VoxelForgeCore::EditFilter& filter);
absl::StatusOr<VoxelForgeCore::EditFilter> fromProto(const v1::EditFilter& message);

v1::Claim toProto(const VoxelForgeCore::Claim& claim);
VoxelForgeCore::Claim fromProto(const v1::Claim& message);

v1::Ban toProto(const VoxelForgeCore::Ban& ban);
VoxelForgeCore::Ban fromProto(const v1::Ban& message);

v1::Edit toProto(const VoxelForgeCore::EditRequest& request);
/// The request is as it was sent; see `normalizeRequest`.
absl::StatusOr<VoxelForgeCore::EditRequest> fromProto(const v1::Edit& message);

v1::LogEntry toProto(const VoxelForgeCore::LogEntry& entry);
/// The entry's request is normalised. Its hashes are as they were sent; see `verifyEntry`.
absl::StatusOr<VoxelForgeCore::LogEntry> fromProto(const v1::LogEntry& message);

/// Leaves `read` unset.
v1::WatchAreaRequest toProto(const VoxelForgeCore::AreaRequest& request);
VoxelForgeCore::AreaRequest fromProto(const v1::WatchAreaRequest& message);

v1::WatchAreaResponse toProto(const VoxelForgeCore::AreaUpdate& update);
/// Its keys may not be valid, and its segments are not yet checked against their hashes.
absl::StatusOr<VoxelForgeCore::AreaUpdate> fromProto(const v1::WatchAreaResponse& message);

/// `status` is not OK, and neither is the result of `fromProto`.
v1::Refusal toProto(const absl::Status& status);
absl::Status fromProto(const v1::Refusal& message);

}  // namespace voxelforge::proto

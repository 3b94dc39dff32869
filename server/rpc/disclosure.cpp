#include "server/rpc/disclosure.h"

#include "voxelforge/proto/convert.h"

namespace voxelforge::server {

v1::WorldConfiguration configurationFor(const Caller& caller, const core::WorldView& view) {
  v1::WorldConfiguration message = proto::toProto(view.snapshot().configuration());
  if (!caller.scopes.has(Scope::snapshot)) {
    message.clear_seed();
  }
  return message;
}

SharedEntry entryFor(const Caller& caller, const SharedEntry& entry) {
  const auto* addition = core::actionAs<core::AddAsset>(entry->request);
  if (addition == nullptr || addition->asset.stamp() || caller.scopes.has(Scope::snapshot)) {
    return entry;
  }
  core::LogEntry shown = *entry;
  shown.request.action = core::AddAsset{core::Asset::withheld(addition->asset.hash())};
  return std::make_shared<const core::LogEntry>(std::move(shown));
}

}  // namespace voxelforge::server

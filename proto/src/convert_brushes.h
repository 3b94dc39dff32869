// Conversions for brushes, and the terms on which they act.
#pragma once

#include "voxelforge/proto/convert.h"

namespace voxelforge::proto {

// `impliedVersion` is the version of a brush that states none. A brush of that version is written
// without it, so that an older program sees requests and old entries in the form that it knows.

absl::Status readTransaction(const v1::BrushTransaction& message, std::uint8_t impliedVersion,
                             VoxelForgeCore::EditRequest& request);
void writeTransaction(const VoxelForgeCore::EditRequest& request, std::uint8_t impliedVersion,
                      v1::BrushTransaction& message);

absl::Status readStamp(const char* field, const std::string& bytes, VoxelForgeCore::Stamp& stamp);

}  // namespace voxelforge::proto

// A quantised brush as varints. docs/formats.md lays out the bytes.
// For VoxelForge's own server and SDK. It is not part of the supported API.
#pragma once

#include <cstdint>
#include <string>

#include "VoxelForgeCore/edit.h"
#include "VoxelForgeCore/internal/varints.h"

namespace VoxelForgeCore {

/// Leaves out the version. `withDetails` must be true if the brush `hasDetails`.
void writeBrush(std::string& bytes, const EditBrush& brush, bool withDetails);
EditBrush readBrush(NumberReader& reader, std::uint8_t version, bool withDetails);

}  // namespace VoxelForgeCore

// What a world file may hold, from the same tables that read one.
// For VoxelForge's own server, SDK and commands. It is not part of the supported API.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "VoxelForgeCore/material.h"

namespace VoxelForgeCore {

/// A JSON Schema (draft 7) for editors. It knows each name in its usual spelling alone, and no rule
/// that spans several values, so only loading a file proves it right.
std::string worldSchema();

/// The presets, the built-in materials and every op's parameters, as Markdown.
std::string opReference();

/// The palette of a world file, of which nothing else is read. `{}` gives the built-in materials.
std::optional<Palette> readWorldPalette(std::string_view json, std::string& error);

}  // namespace VoxelForgeCore

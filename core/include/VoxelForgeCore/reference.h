// What a world file may hold, from the same tables that read one.
#pragma once

#include <string>

namespace VoxelForgeCore {

/// A JSON Schema (draft 7) for editors. It knows each name in its usual spelling alone, and no rule
/// that spans several values, so only loading a file proves it right.
std::string worldSchema();

/// The presets, the built-in materials and every op's parameters, as Markdown.
std::string opReference();

}  // namespace VoxelForgeCore

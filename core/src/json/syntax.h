#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace VoxelForgeCore::detail {

inline constexpr std::size_t kMaxJsonDepth = 48;
/// A parsed value takes up to fifty times the bytes of its text, so a limit on bytes is not enough.
inline constexpr std::size_t kMaxJsonValues = 524'288;

/// A pass that builds nothing. It throws InputError for text that is not JSON with comments, for
/// what a document would hide (repeated keys), and for what should never be built (the limits).
void checkSyntax(std::string_view text, const std::string& rootPath);

/// The path of an object's member, with the key in quotes unless it is plain.
std::string memberPath(const std::string& parent, const std::string& key);

}  // namespace VoxelForgeCore::detail

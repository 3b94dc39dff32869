// A little JSON, for files that should not pay to compile a JSON library.
#pragma once

#include <string>

namespace voxelforge::cli {

/// The text as a JSON string. Bytes that are not UTF-8 are replaced.
std::string quoteJson(const std::string& text);

/// A string field of a JSON object, which may hold comments. Empty if there is no such thing,
/// or the text is over 256 KiB.
std::string stringField(const std::string& json, const char* name);

}  // namespace voxelforge::cli

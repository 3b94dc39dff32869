// Writing JSON with its keys in a chosen order.
#pragma once

#include <cmath>
#include <cstdint>

#include <nlohmann/json.hpp>

namespace VoxelForgeCore::detail {

using OrderedJson = nlohmann::ordered_json;

/// Prints as `8` rather than `8.0` where it is whole.
inline OrderedJson jsonNumber(double number) {
  return number == std::floor(number) ? OrderedJson(static_cast<std::int64_t>(number))
                                      : OrderedJson(number);
}

}  // namespace VoxelForgeCore::detail

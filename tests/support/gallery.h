// Edits that make, break and mend a route in the bedrock far below any test's strata.
#pragma once

#include <string>

#include "VoxelForgeCore/edit_log.h"

namespace voxelforge::test::gallery {

namespace core = VoxelForgeCore;

/// Digs a level gallery along x, whose floor is at z = -5000.
inline core::EditRequest dig() {
  return {.brushes = {
              {.shape = core::EditBrush::Shape::roundedBox, .a = {0, 0, -4995}, .b = {40, 6, 5}}}};
}

inline core::Route route(const std::string& id = "gallery") {
  return {id, {{-30, 0, -4995.5}, {-10, 0, -4995.5}, {30, 0, -4995.5}}};
}

inline core::EditRequest add(const core::Route& added = route()) {
  return {.action = core::AddRoute{added}};
}

inline core::EditRequest remove(const std::string& id = "gallery") {
  return {.action = core::RemoveRoute{id}};
}

/// Digs out the floor for about four voxels to each side of `x`.
inline core::EditRequest hole(double x = 0) {
  return {.brushes = {{.a = {x, 0, -5001}, .radius = 4}}};
}

inline core::EditRequest fill(double x = 0) {
  return {.brushes = {{.shape = core::EditBrush::Shape::roundedBox,
                       .operation = core::EditBrush::Operation::addRock,
                       .a = {x, 0, -5004},
                       .b = {7, 7, 4}}}};
}

inline core::EditRequest automatic(core::EditRequest request) {
  request.kind = core::EditKind::automatic;
  return request;
}

}  // namespace voxelforge::test::gallery

// The list of all ops.
#pragma once

#include <span>

#include "field/op.h"

namespace VoxelForgeCore::detail {

std::span<const OpType* const> registeredOps();

// The compiler itself adds these to a world. Other ops need no declaration here.
const OpType& constantRockOp();
const OpType& constantVoidOp();
const OpType& spineOp();
const OpType& sealOp();
const OpType& passagesOp();

}  // namespace VoxelForgeCore::detail

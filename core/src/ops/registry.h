// The ops that the compiler itself adds to a world.
#pragma once

#include "field/op.h"

namespace VoxelForgeCore::detail {

const OpType& constantRockOp();
const OpType& constantVoidOp();
const OpType& spineOp();
const OpType& sealOp();
const OpType& passagesOp();

}  // namespace VoxelForgeCore::detail

// The ops that the compiler itself adds to a world. Other ops need no declaration here.
#pragma once

#include "field/op.h"

namespace VoxelForgeCore::detail {

const OpType& constantRockOp();
const OpType& constantVoidOp();
const OpType& spineOp();
const OpType& sealOp();
const OpType& passagesOp();

}  // namespace VoxelForgeCore::detail

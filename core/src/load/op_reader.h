// Reads ops from a world file, by their parameter tables. Everything here throws InputError.
#pragma once

#include <vector>

#include "VoxelForgeCore/material.h"
#include "field/op.h"

namespace VoxelForgeCore::detail {

/// Whether an op of this role may stand in a list of this kind, `depth` lists below the stratum's.
bool belongsIn(Role role, Parameter::Kind list, int depth);

/// Reads a stratum's own list.
std::vector<OpSpec> readOps(const JsonValue& list, const Palette& palette);

/// Reads an object that holds only the parameters of one table.
OpSpec readByTable(const JsonValue& object, const OpType& type, const Palette& palette);

/// Applies a stratum's `params` to the ops that its keys name. A key is looked for in each of
/// `lists` in turn, nested ops included, and must name exactly one op in the first that has any.
void overrideOps(const JsonValue& params, std::span<std::vector<OpSpec>* const> lists,
                 const Palette& palette);

/// Drops the ops that are not enabled, and checks the count, the nesting and the ids of the rest.
void finishOps(std::vector<OpSpec>& ops);

}  // namespace VoxelForgeCore::detail

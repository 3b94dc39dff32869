// The whole public API of the deterministic core. It needs only the standard library, and the core
// itself uses no threads, files, sockets or clock.
#pragma once

#include "VoxelForgeCore/assembly.h"
#include "VoxelForgeCore/clipmap.h"
#include "VoxelForgeCore/diagnostics.h"
#include "VoxelForgeCore/edit.h"
#include "VoxelForgeCore/edit_log.h"
#include "VoxelForgeCore/floating_islands.h"
#include "VoxelForgeCore/geometry.h"
#include "VoxelForgeCore/heightfield.h"
#include "VoxelForgeCore/material.h"
#include "VoxelForgeCore/plan.h"
#include "VoxelForgeCore/reference.h"
#include "VoxelForgeCore/regions.h"
#include "VoxelForgeCore/route.h"
#include "VoxelForgeCore/route_set.h"
#include "VoxelForgeCore/snapshot.h"
#include "VoxelForgeCore/spawn.h"
#include "VoxelForgeCore/tile.h"
#include "VoxelForgeCore/tile_codec.h"
#include "VoxelForgeCore/view_planner.h"
#include "VoxelForgeCore/world.h"

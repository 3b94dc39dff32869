@tool
class_name VoxelForgeInstance
extends RefCounted
## A tree, a tuft of grass or the like, from one of [member VoxelForgeWorld.scatter_layers].

## Identifies the instance. It is the same on every client and at every level of detail.
var id := 0
## The name of its layer.
var layer := &""
## The global transform, which includes the scale and has its origin on the surface. It is not
## updated by a later [signal VoxelForgeTerrain.origin_shifted].
var transform := Transform3D.IDENTITY
## The instance's origin, in the coordinates of [method VoxelForgeTerrain.to_voxels].
var anchor_voxels: PackedFloat64Array
## How the terrain draws its layer. It always has a [member VoxelForgeScatter.mesh].
var scatter: VoxelForgeScatter

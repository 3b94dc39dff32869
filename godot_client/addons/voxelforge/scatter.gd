@tool
class_name VoxelForgeScatter
extends Resource
## How one scatter layer of the world looks and collides, for [member VoxelForgeTerrain.scatter].
##
## The mesh and the shape are those of an instance whose scale is 1. They stand on their origin, and
## grow along +Y.

## The layer's name in the world file, such as [code]tree[/code].
@export var layer_name := &""
## What to draw. Without one, it is the layer's own simple mesh.
@export var mesh: Mesh
## Draws the whole mesh, in place of the mesh's own materials.
@export var material: Material
## Whether the instances cast shadows. A layer with no [VoxelForgeScatter] casts them if its
## instances are at least a metre high.
@export var casts_shadows := true
## Hides a tile's instances when the camera is further than this from their middle. With 0, they
## show as far as the world sends them.
@export_range(0, 4096, 1, "or_greater", "suffix:m") var draw_distance := 0.0

@export_group("Collision")
## Each instance's collision shape, in the finest tiles only. Without one, instances do not collide.
@export var shape: Shape3D
## Where the centre of the [member shape] is.
@export var shape_offset := Vector3.ZERO
## The physics layers that the instances are in.
@export_flags_3d_physics var collision_layer := 1

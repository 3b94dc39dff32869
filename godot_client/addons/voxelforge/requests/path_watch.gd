@tool
class_name VoxelForgePathWatch
extends VoxelForgeRequest
## A watch from [method VoxelForgeTerrain.watch_path].
##
## It outlives a lost connection. [signal VoxelForgeRequest.finished] comes only when it is
## cancelled or refused, or when the world is closed.

## Emitted for the first path, and whenever an edit breaks the last path or opens the way to an end
## that was not reached. If [param broke] is true, the last path can no longer be walked.
signal changed(path: VoxelForgePath, broke: bool)

## The latest path, or null before the first.
var path: VoxelForgePath


func _change(event: Dictionary, space: Space, world: VoxelForgeWorld) -> void:
	path = VoxelForgePath.new()
	path._finish(event, space, world)
	sequence = path.sequence
	changed.emit(path, event["broke"])

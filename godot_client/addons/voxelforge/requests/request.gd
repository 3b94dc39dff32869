@tool
class_name VoxelForgeRequest
extends RefCounted
## Something that a [VoxelForgeTerrain] has been asked, and later its answer.

## Emitted exactly once, even after an error, and never before the call that made the request has
## returned.
signal finished

const Space := preload("../internal/space.gd")

## Whether [signal finished] has come.
var is_finished := false
## Why it failed, or empty.
var error := ""
## For an edit, its place in the world's log. For a query, the last edit that the answer reflects.
## Pass it to [method VoxelForgeTerrain.wait_for_collision] before putting a body at the place.
var sequence := 0


func _finish(event: Dictionary, space: Space, world: VoxelForgeWorld) -> void:
	error = event["reason"]
	sequence = event["sequence"]
	_read(event, space, world)
	is_finished = true
	finished.emit()


func _fail(reason: String) -> void:
	error = reason
	# The lambda keeps this request alive until the next frame. A deferred call would keep it alive
	# even after the game has quit.
	var finish := func() -> void:
		is_finished = true
		finished.emit()
	(Engine.get_main_loop() as SceneTree).process_frame.connect(finish, CONNECT_ONE_SHOT)


func _read(_event: Dictionary, _space: Space, _world: VoxelForgeWorld) -> void:
	pass

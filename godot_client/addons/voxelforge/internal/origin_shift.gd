@tool
## Moves a scene along with its terrain's tiles.


static func move_scene(terrain: Node3D, offset: Vector3) -> void:
	_move_children(terrain.get_parent(), terrain, offset)
	_settle(terrain.get_parent())


static func _move_children(parent: Node, terrain: Node3D, offset: Vector3) -> void:
	var has_moved := parent is Node3D and parent != terrain and parent != terrain.get_parent()
	for child in parent.get_children():
		var spatial := child as Node3D
		if spatial != null and spatial != terrain and (spatial.top_level or not has_moved):
			spatial.global_position += offset
		if child is not SubViewport:
			_move_children(child, terrain, offset)


## Gives the physics server the new transforms at once, as teleports, so that no body appears to
## have moved there at speed.
static func _settle(parent: Node) -> void:
	parent.reset_physics_interpolation()
	for body: PhysicsBody3D in parent.find_children("*", "PhysicsBody3D", true, false):
		body.force_update_transform()
		var mode := PhysicsServer3D.body_get_mode(body.get_rid())
		if mode == PhysicsServer3D.BODY_MODE_KINEMATIC:
			PhysicsServer3D.body_set_mode(body.get_rid(), PhysicsServer3D.BODY_MODE_STATIC)
			PhysicsServer3D.body_set_state(
					body.get_rid(), PhysicsServer3D.BODY_STATE_TRANSFORM, body.global_transform
			)
			PhysicsServer3D.body_set_mode(body.get_rid(), mode)

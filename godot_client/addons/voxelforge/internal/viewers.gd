@tool
extends RefCounted
## Finds a terrain's viewers, and pauses those around which the collision is missing.

var _terrain: VoxelForgeTerrain


func _init(terrain: VoxelForgeTerrain) -> void:
	_terrain = terrain


func positions() -> PackedVector3Array:
	var found := PackedVector3Array()
	for node in _viewers_or_camera():
		found.append(node.global_position)
	return found


## The node that the origin follows: the first viewer, or else the camera, or else null.
func lead() -> Node3D:
	var nodes := _viewers_or_camera()
	return null if nodes.is_empty() else nodes[0]


func hold_unsupported() -> void:
	for viewer in _viewers():
		var around := AABB(viewer.global_position, Vector3.ZERO).grow(VoxelForgeViewer.HOLD_RADIUS)
		viewer._set_supported(_terrain, _terrain.is_collision_ready(around))


func release_all() -> void:
	for viewer: VoxelForgeViewer in _terrain.get_tree().get_nodes_in_group(VoxelForgeViewer.GROUP):
		viewer._set_supported(_terrain, true)


func _viewers() -> Array[VoxelForgeViewer]:
	var found: Array[VoxelForgeViewer] = []
	for viewer: VoxelForgeViewer in _terrain.get_tree().get_nodes_in_group(VoxelForgeViewer.GROUP):
		if viewer.get_world_3d() == _terrain.get_world_3d():
			found.append(viewer)
	return found


func _viewers_or_camera() -> Array[Node3D]:
	var nodes: Array[Node3D] = []
	var viewport := _terrain.get_viewport()
	if Engine.is_editor_hint():
		# An exported game has no EditorInterface class, so a script that named it directly would
		# not load there.
		viewport = Engine.get_singleton(&"EditorInterface").call(&"get_editor_viewport_3d", 0)
	else:
		nodes.assign(_viewers())
	if nodes.is_empty() and viewport.get_camera_3d() != null:
		nodes.append(viewport.get_camera_3d())
	return nodes

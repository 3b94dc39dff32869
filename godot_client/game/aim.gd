extends RefCounted
## Where the player points: at the ground, or at the plane set by a drag or by the height lock.

const REACH := 14.0
## The grid is in the world's voxels, so that it is the same for every player and after the origin
## shifts.
const GRID_VOXELS := 2.0

var point := Vector3.ZERO
var normal := Vector3.UP
## The pointer's position on the screen, or infinity while the mouse steers the camera.
var pointer := Vector2.INF

var _terrain: VoxelForgeTerrain
var _camera: Camera3D


func _init(terrain: VoxelForgeTerrain, camera: Camera3D) -> void:
	_terrain = terrain
	_camera = camera


## Aims at the ground, and returns whether that is within reach.
func at_ground(snaps: bool) -> bool:
	var eye := _camera.global_position
	var to := eye + REACH * _direction()
	var query := PhysicsRayQueryParameters3D.create(eye, to, _terrain.collision_layer)
	var hit := _camera.get_world_3d().direct_space_state.intersect_ray(query)
	if hit.is_empty():
		return false
	point = hit["position"]
	normal = hit["normal"]
	if snaps:
		var axis := normal.abs().max_axis_index()
		normal = signf(normal[axis]) * Basis.IDENTITY[axis]
		# Rounding into the rock leaves no gap under what is built.
		point = _snap(point - 0.2 * normal)
	return true


## Aims at the plane through a point, and returns whether that is within reach.
func at_plane(through: Vector3, plane_normal: Vector3, snaps: bool) -> bool:
	var plane := Plane(plane_normal, through)
	var eye := _camera.global_position
	var hit: Variant = plane.intersects_segment(eye, eye + REACH * _direction())
	if hit == null:
		return false
	point = hit
	normal = plane_normal
	if snaps:
		point = plane.project(_snap(point))
	return true


func _direction() -> Vector3:
	return _camera.project_ray_normal(pointer) if pointer.is_finite() else -_camera.global_basis.z


func _snap(place: Vector3) -> Vector3:
	var voxels := _terrain.to_voxels(place)
	for axis in 3:
		voxels[axis] = snappedf(voxels[axis], GRID_VOXELS)
	return _terrain.from_voxels(voxels)

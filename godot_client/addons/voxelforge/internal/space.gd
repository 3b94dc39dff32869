@tool
extends RefCounted
## Converts between Godot's global space and the world's voxels.
##
## The voxel (x, y, z) lies at (x, z, -y) / 4 metres from the terrain node, less the origin's shift.
## Voxels are doubles, and the shift is taken off before they are narrowed to a Vector3.

const METRES_PER_VOXEL := 0.25
const TILE_VOXELS := 32

## The voxel that lies at the terrain node.
var origin := Vector3i.ZERO

var _node: Node3D


func _init(node: Node3D) -> void:
	_node = node


static func to_y_up(vector: Vector3) -> Vector3:
	return Vector3(vector.x, vector.z, -vector.y)


static func to_z_up(vector: Vector3) -> Vector3:
	return Vector3(vector.x, -vector.z, vector.y)


static func centre_of(box: PackedFloat64Array) -> PackedFloat64Array:
	return [(box[0] + box[3]) / 2.0, (box[1] + box[4]) / 2.0, (box[2] + box[5]) / 2.0]


## Converts a size along the terrain node's axes from metres to voxels.
static func size_to_voxels(size: Vector3) -> PackedFloat64Array:
	var voxels := size / METRES_PER_VOXEL
	return [voxels.x, voxels.z, voxels.y]


func to_voxels(point: Vector3) -> PackedFloat64Array:
	return _add_origin(to_z_up(_node.to_local(point)))


func from_voxels(voxels: PackedFloat64Array) -> Vector3:
	var near := Vector3(voxels[0] - origin.x, voxels[1] - origin.y, voxels[2] - origin.z)
	return _node.to_global(to_y_up(near) * METRES_PER_VOXEL)


## A global transform with the terrain node's axes, and with its origin at a voxel.
func transform_at(voxels: PackedFloat64Array) -> Transform3D:
	return Transform3D(_node.global_basis, from_voxels(voxels))


func direction_to_voxels(direction: Vector3) -> PackedFloat64Array:
	var turned := to_z_up(direction * _node.global_basis)
	return [turned.x, turned.y, turned.z]


func direction_from_voxels(voxels: PackedFloat64Array) -> Vector3:
	return _node.global_basis * to_y_up(Vector3(voxels[0], voxels[1], voxels[2]))


## The yaw, pitch and roll of a global turn: about the node's Y, -Z and X, with the roll first.
## `Basis.get_euler` is off by up to a quarter of a degree where the pitch nears a right angle.
func rotation_to_degrees(turn: Basis) -> PackedFloat64Array:
	var local := _node.global_basis.inverse() * turn * _node.global_basis
	var level := Vector2(local.x.x, -local.x.z)
	var yaw := 0.0 if level.is_zero_approx() else level.angle()
	var pitch := atan2(-local.x.y, level.length())
	var rolled := local.y * (Basis(Vector3.UP, yaw) * Basis(Vector3.FORWARD, pitch))
	return [rad_to_deg(yaw), rad_to_deg(pitch), rad_to_deg(atan2(rolled.z, rolled.y))]


## The global bounds of a box in the format of `box_to_voxels`.
func box_from_voxels(box: PackedFloat64Array) -> AABB:
	var bounds := AABB(from_voxels(box), Vector3.ZERO)
	for corner in 8:
		var x := box[3 if corner & 1 else 0]
		var y := box[4 if corner & 2 else 1]
		bounds = bounds.expand(from_voxels([x, y, box[5 if corner & 4 else 2]]))
	return bounds


## A box in voxels that holds the bounds, as its low corner followed by its high corner.
func box_to_voxels(bounds: AABB) -> PackedFloat64Array:
	var local := _node.global_transform.affine_inverse() * bounds.abs()
	var first := to_z_up(local.position)
	var last := to_z_up(local.end)
	return _add_origin(first.min(last)) + _add_origin(first.max(last))


## Where a tile's meshes start from, relative to the terrain node. A key's w is its level.
func tile_position(key: Vector4i) -> Vector3:
	var corner := Vector3i(key.x, key.y, key.z) * (TILE_VOXELS << key.w)
	return to_y_up(Vector3(corner - origin)) * METRES_PER_VOXEL


func tile_transform(key: Vector4i) -> Transform3D:
	return _node.global_transform.translated_local(tile_position(key))


func tile_bounds(key: Vector4i) -> AABB:
	var size := to_y_up(Vector3.ONE) * (TILE_VOXELS << key.w) * METRES_PER_VOXEL
	return _node.global_transform * AABB(tile_position(key), size).abs()


## Moves the world by whole voxels, to bring `centre` to the global origin. Returns how far it went.
func shift_origin(centre: Vector3) -> Vector3:
	var voxels := (to_z_up(centre * _node.global_basis) / METRES_PER_VOXEL).round()
	origin += Vector3i(voxels)
	return _node.global_basis * to_y_up(voxels) * -METRES_PER_VOXEL


## The transform from global space to the space that textures are laid out in: the terrain's own
## space as it was before any origin shift, less a multiple of `period` metres.
func global_to_pattern(period: float) -> Transform3D:
	var shift := to_y_up(Vector3(origin % roundi(period / METRES_PER_VOXEL))) * METRES_PER_VOXEL
	return _node.global_transform.affine_inverse().translated(shift)


func _add_origin(metres: Vector3) -> PackedFloat64Array:
	var near := metres / METRES_PER_VOXEL
	return [near.x + origin.x, near.y + origin.y, near.z + origin.z]

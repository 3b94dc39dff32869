@tool
class_name VoxelForgePrefab
extends Resource
## A box of terrain with its materials, from [method VoxelForgeTerrain.copy] or a stamp file.
##
## [codeblock]
## var tower := VoxelForgePrefab.load_file("user://tower.stamp")
## terrain.upload(tower)
## terrain.submit([VoxelForgeBrush.paste(tower, site).turned(Basis(Vector3.UP, PI / 2))])
## [/codeblock]
## To ship one inside a game, save it as a resource with [ResourceSaver].

const Client := preload("internal/client.gd")
const Space := preload("internal/space.gd")

## The bytes of its stamp file, which [code]voxelforge copy[/code] also writes.
@export_storage var stamp := PackedByteArray():
	set = _set_stamp

var _asset := 0
var _size := Vector3.ZERO
var _error := "The prefab is empty"


## Reads a stamp file. If that fails, [method get_error] says why, and so does any use of it.
static func load_file(path: String) -> VoxelForgePrefab:
	var prefab := VoxelForgePrefab.new()
	prefab.stamp = FileAccess.get_file_as_bytes(path)
	if prefab.stamp.is_empty():
		prefab._error = "The stamp file \"%s\" is missing or empty" % path
	return prefab


## Writes a stamp file. A failure leaves any file that was there as it was.
func save_file(path: String) -> Error:
	if not _error.is_empty():
		return ERR_INVALID_DATA
	var draft := path + ".part"
	var file := FileAccess.open(draft, FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	file.store_buffer(stamp)
	file.close()
	var is_whole := FileAccess.get_file_as_bytes(draft) == stamp
	var result := DirAccess.rename_absolute(draft, path) if is_whole else ERR_FILE_CANT_WRITE
	if result != OK:
		DirAccess.remove_absolute(draft)
	return result


## The size of the box, centred on the anchor, that holds the prefab, along the terrain node's axes.
func get_size() -> Vector3:
	return _size


## Why it cannot be used, or an empty string.
func get_error() -> String:
	return _error


func _set_stamp(bytes: PackedByteArray) -> void:
	stamp = bytes
	var paste := Client.make_paste(bytes) if bytes else {"error": "The prefab is empty"}
	var half: PackedFloat64Array = paste.get("b", [0.0, 0.0, 0.0])
	_size = 2.0 * Space.METRES_PER_VOXEL * Vector3(half[0], half[2], half[1])
	_asset = paste.get("asset", 0)
	_error = paste.get("error", "")
	emit_changed()

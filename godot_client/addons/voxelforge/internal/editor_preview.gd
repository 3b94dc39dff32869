@tool
extends Timer
## In the editor, opens its terrain anew whenever a setting, the world file or one of its maps
## and stamps has changed.

var _terrain: VoxelForgeTerrain
var _shown_settings := 0
var _named_file := RegEx.create_from_string(r'"file"\s*:\s*"([^"]+)"')


func _init(terrain: VoxelForgeTerrain) -> void:
	_terrain = terrain
	timeout.connect(_refresh)


## The terrain closes whenever the editor turns to another scene.
func _enter_tree() -> void:
	_shown_settings = 0
	start(0.5)


func _refresh() -> void:
	var file := _terrain.world_file
	var text := FileAccess.get_file_as_string(file)
	var inputs := [text, _settings_of(_terrain), _terrain.surfaces.map(_settings_of)]
	for found in _named_file.search_all(text):
		var path := file.get_base_dir().path_join(found.get_string(1))
		inputs.append(FileAccess.get_modified_time(path) if FileAccess.file_exists(path) else 0)
	var settings := inputs.hash()
	if settings == _shown_settings:
		return
	_shown_settings = settings
	_terrain.close()
	if _terrain.preview == VoxelForgeTerrain.Preview.SERVER:
		_terrain.set_token(OS.get_environment("VOXELFORGE_TOKEN"))
		_terrain._open(VoxelForgeTerrain.Source.SERVER, "")
	elif _terrain.preview == VoxelForgeTerrain.Preview.WORLD_FILE and not file.is_empty():
		# The preview opens no save, so that the game can open the save while the editor runs.
		_terrain._open(VoxelForgeTerrain.Source.OFFLINE, "")
	_terrain.update_configuration_warnings()


func _settings_of(object: Object) -> Array:
	const EXPORTED := PROPERTY_USAGE_SCRIPT_VARIABLE | PROPERTY_USAGE_STORAGE
	var values := []
	if object != null:
		for property in object.get_property_list():
			var property_name: String = property["name"]
			if property["usage"] & EXPORTED == EXPORTED:
				values.append(object.get(property_name))
	return values

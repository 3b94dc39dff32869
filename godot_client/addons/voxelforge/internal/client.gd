@tool
extends RefCounted
## Wraps the native client class, and passes its failures to a callback that reports them.
##
## No script names that class as a type, so the addon still loads when its libraries do not.

const NATIVE_CLASS := &"VoxelForgeClient"
const MAX_VIEWPOINTS := 64
const MISSING_LIBRARY := (
		"The libraries voxelforge_godot and voxelforge_client did not load. Both must be in "
		+ "addons/voxelforge/bin/ for this platform, or beside an exported game."
)

## The number of the last view that was set.
var view_number := 0
## Why the last failed call failed.
var last_error := ""

var _native: RefCounted
var _report: Callable
var _view_problem := ""


func _init(report: Callable) -> void:
	_report = report


static func is_available() -> bool:
	return ClassDB.class_exists(NATIVE_CLASS)


## Returns the `asset` and `b` of a brush that pastes a whole stamp, or an `error`.
static func make_paste(stamp: PackedByteArray) -> Dictionary:
	if not is_available():
		return {"error": MISSING_LIBRARY}
	var native: RefCounted = ClassDB.instantiate(NATIVE_CLASS)
	var paste: Variant = native.call(&"make_paste", stamp)
	return {"error": native.call(&"last_error")} if paste == null else paste


## Reads a file for the native library, which cannot read from an exported game's pack. It is called
## on one of the library's threads.
static func _read_file(path: String, capacity: int) -> Dictionary:
	var file := FileAccess.open(path, FileAccess.READ)
	if file == null:
		return {}
	if file.get_length() > capacity:
		return {"size": file.get_length()}
	var bytes := file.get_buffer(file.get_length())
	return {"size": bytes.size(), "bytes": bytes}


func is_open() -> bool:
	return _native != null


## Returns what is wrong, or an empty string.
func open_offline(options: Dictionary, world_file: String, save: String, world_seed: int) -> String:
	if world_file.is_empty():
		return "No world file is chosen"
	var offline := {"world_file": world_file, "read_file": _read_file, "seed": world_seed}
	offline["save_directory"] = ProjectSettings.globalize_path(save)
	return _open(options.merged(offline))


## Returns what is wrong, or an empty string.
func open_server(options: Dictionary, ca_file: String) -> String:
	var path := ca_file
	if ca_file.begins_with("res://") or ca_file.begins_with("uid://"):
		# The library cannot see into an exported game's pack, so it reads a copy.
		if not FileAccess.file_exists(ca_file):
			return "The CA file \"%s\" is missing" % ca_file
		var roots := FileAccess.get_file_as_bytes(ca_file)
		path = "user://voxelforge_roots_%s.pem" % FileAccess.get_sha256(ca_file).left(16)
		if not FileAccess.file_exists(path) or FileAccess.get_file_as_bytes(path) != roots:
			var copy := FileAccess.open(path, FileAccess.WRITE)
			if copy == null or not copy.store_buffer(roots):
				return "The CA file cannot be copied to " + path
			copy.close()
	path = ProjectSettings.globalize_path(path)
	# An error should name the file that the user chose, and not its copy.
	return _open(options.merged({"ca_file": path})).replace(path, ca_file)


func close() -> void:
	if is_open():
		_native.call(&"close")
		_native = null


## Returns null after reporting a failure.
func invoke(method: StringName, arguments: Array) -> Variant:
	if not is_open():
		fail("The world is not open")
		return null
	var result: Variant = _native.callv(method, arguments)
	if result == null:
		var message: String = _native.call(&"last_error")
		fail(message)
	return result


func fail(message: String) -> void:
	last_error = message
	_report.call(message)


## Returns the next event, or an empty dictionary.
func poll() -> Dictionary:
	var event: Variant = _native.call(&"poll")
	return {} if event == null else event


## This is called every frame, so it reports a persistent problem only once. With no viewpoints, as
## between a player's death and respawn, the last view is kept.
func set_view(viewpoints: PackedFloat64Array, lod_count: int, radius: int) -> void:
	if viewpoints.is_empty():
		return
	var problem := ""
	var taken := viewpoints.slice(0, 3 * MAX_VIEWPOINTS)
	var number: Variant = _native.call(&"set_view", taken, lod_count, radius)
	if number == null:
		problem = _native.call(&"last_error")
	else:
		view_number = number
		if taken.size() < viewpoints.size():
			problem = "Only the first %d viewers and waits get terrain" % MAX_VIEWPOINTS
	var is_new := problem not in ["", _view_problem]
	_view_problem = problem
	if is_new:
		fail(problem)


func _open(options: Dictionary) -> String:
	if not is_available():
		return MISSING_LIBRARY
	var native: RefCounted = ClassDB.instantiate(NATIVE_CLASS)
	var problem: String = native.call(&"open", options)
	if problem.is_empty():
		_native = native
		_view_problem = ""
	return problem

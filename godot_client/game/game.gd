extends Node3D
## Deep Seam: dig for ore and build, alone or with others.
##
## After `--`, the command line takes `--alone`, `--save=FOLDER`, `--server=HOST:PORT`, `--tls` and
## `--crew=HOST:PORT`. A server's token comes from the menu or from VOXELFORGE_TOKEN.

const Crew := preload("crew.gd")
const Forester := preload("forester.gd")
const Hands := preload("hands.gd")
const Player := preload("player.gd")
const Screen := preload("screen.gd")

var _place := 0

@onready var terrain: VoxelForgeTerrain = $Terrain
@onready var player: Player = $Player
@onready var hands: Hands = $Hands
@onready var forester: Forester = $Forester
@onready var crew: Crew = $Crew
@onready var screen: Screen = $Screen


func _ready() -> void:
	terrain.joined.connect(_on_joined)
	terrain.revised.connect(func() -> void: hands.toolbox.start(terrain.world))
	terrain.state_changed.connect(_on_state_changed)
	terrain.error_occurred.connect(screen.say)
	hands.said.connect(screen.say)
	forester.said.connect(screen.say)
	hands.ghost.priced.connect(screen.show_price)
	hands.toolbox.changed.connect(_show_haul)
	hands.ledger.changed.connect(_show_haul)
	hands.ledger.changed.connect(_save_haul)
	hands.ledger.refused.connect(screen.say)
	screen.toolbar.fill(hands.toolbox, hands.ledger)
	screen.alone_chosen.connect(play_alone)
	screen.server_chosen.connect(join)

	var options: Dictionary[String, String] = {}
	for argument in OS.get_cmdline_user_args():
		options[argument.get_slice("=", 0)] = argument.substr(argument.find("=") + 1)
	terrain.save_directory = options.get("--save", terrain.save_directory)
	if options.has("--server"):
		var crew_address: String = options.get("--crew", Crew.DEFAULT_ADDRESS)
		var token := OS.get_environment("VOXELFORGE_TOKEN")
		join(options["--server"], token, options.has("--tls"), crew_address)
	elif options.has("--alone"):
		play_alone()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"travel") and player.is_playing:
		travel(_place + 1)


func play_alone() -> void:
	crew.leave()
	terrain.source = VoxelForgeTerrain.Source.OFFLINE
	terrain.open()


func join(address: String, token: String, use_tls: bool, crew_address: String) -> void:
	terrain.close()
	terrain.source = VoxelForgeTerrain.Source.SERVER
	terrain.address = address
	terrain.use_tls = use_tls
	terrain.set_token(token)
	terrain.open()
	crew.meet_at(crew_address)


## Takes the player to one of the world's places, counting round: its spawn points, and then its
## strata. The top stratum counts only in a world with no spawn point.
func travel(place: int) -> void:
	var points: Array[VoxelForgeWorld.SpawnPoint] = []
	points.assign(terrain.world.spawn_points.values())
	var first_stratum := 0 if points.is_empty() else 1
	_place = place % (points.size() + terrain.world.strata.size() - first_stratum)
	if _place < points.size():
		var start := terrain.get_spawn_transform(points[_place])
		player.camera.global_basis = start.basis
		_arrive(terrain.find_spawns(start.origin), points[_place].name.capitalize())
	else:
		var stratum := _place - points.size() + first_stratum
		_arrive(terrain.find_spawns_in_stratum(stratum), terrain.world.strata[stratum].name)


func _arrive(spawns: VoxelForgeSpawns, place_name: String) -> void:
	await spawns.finished
	if spawns.centres.is_empty():
		screen.say("There is nowhere to stand there. " + spawns.error)
	else:
		player.teleport(spawns.centres[0])
		screen.say(place_name)


func _on_joined() -> void:
	var haul: Dictionary[StringName, float] = {}
	var file := ConfigFile.new()
	if _haul_path() != "" and file.load(_haul_path()) == OK:
		haul = file.get_value("hauls", terrain.world.id, haul)
	hands.toolbox.start(terrain.world)
	hands.ledger.start(haul, hands.toolbox.placeable)
	screen.show_game()
	travel(0)


func _show_haul() -> void:
	if terrain.world != null:
		screen.show_haul(hands.ledger.haul, hands.toolbox.material, terrain.world)


func _save_haul() -> void:
	if terrain.world != null and _haul_path() != "":
		var file := ConfigFile.new()
		file.set_value("hauls", terrain.world.id, hands.ledger.haul)
		file.save(_haul_path())


## The file beside the save that keeps the haul in offline play. Otherwise the path is empty.
func _haul_path() -> String:
	if terrain.source != VoxelForgeTerrain.Source.OFFLINE or terrain.save_directory.is_empty():
		return ""
	return terrain.save_directory.trim_suffix("/") + ".haul.cfg"


func _on_state_changed(state: VoxelForgeTerrain.State, reason: String) -> void:
	match state:
		VoxelForgeTerrain.State.CONNECTING:
			screen.say("Opening the world…")
		VoxelForgeTerrain.State.CLOSED:
			player.is_playing = false
		VoxelForgeTerrain.State.NEEDS_TOKEN, VoxelForgeTerrain.State.FAILED:
			screen.show_menu()
			screen.say(reason)

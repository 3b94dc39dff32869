extends RefCounted
## Submits the player's edits, pays for them out of the haul, and undoes them by the stroke.

signal changed
signal refused(reason: String)

## The cubic metres that a new player has of each material that can be built with.
const STARTING_STOCK := 150.0
## A server limits the entries that one undo names, so a very long drag counts as several strokes.
const MAX_EDITS_IN_STROKE := 200

## The cubic metres of each material that the player has.
var haul: Dictionary[StringName, float] = {}
## Whether an edit is under way. Edits are sent one at a time, so that each is capped by the haul
## that the previous one left.
var is_busy := false

var _terrain: VoxelForgeTerrain
## The sequences of each stroke's edits, oldest first.
var _strokes: Array[Array] = []


func _init(terrain: VoxelForgeTerrain) -> void:
	_terrain = terrain


func start(earlier_haul: Dictionary[StringName, float], placeable: Array[StringName]) -> void:
	haul = earlier_haul
	for material in placeable:
		haul.get_or_add(material, STARTING_STOCK)
	_strokes.clear()
	changed.emit()


## Adds an edit to a stroke. The world itself refuses one that would add more than the player has,
## so no price can change between a preview and the edit.
func submit(brush: VoxelForgeBrush, options: Dictionary, stroke: Array[int]) -> void:
	await _take_turn()
	var caps := {}
	for material in haul:
		caps[material] = maxf(haul[material], 0.0)
	var edit := _terrain.submit([brush], options.merged({"max_added": caps}))
	if await _settle(edit):
		if stroke.is_empty():
			_strokes.append(stroke)
		stroke.append(edit.sequence)
	_end_turn()


func undo() -> void:
	await _take_turn()
	if _strokes.is_empty():
		refused.emit("There is nothing to undo.")
	else:
		var stroke: Array[int] = _strokes.pop_back()
		if await _settle(_terrain.undo_all(stroke)):
			# The drag may still be going on, and what it does from here is a new stroke.
			stroke.clear()
		else:
			_strokes.append(stroke)
	_end_turn()


func _take_turn() -> void:
	while is_busy:
		await changed
	is_busy = true


func _end_turn() -> void:
	is_busy = false
	changed.emit()


## Waits for an edit, updates the haul, and returns whether the edit was accepted. An undo's amounts
## are negative, so it refunds what was built and takes back what was dug.
func _settle(edit: VoxelForgeEdit) -> bool:
	await edit.finished
	for gains: Dictionary[StringName, float] in [edit.dug, edit.collapsed]:
		for material in gains:
			haul[material] = haul.get(material, 0.0) + gains[material]
	for material in edit.added:
		haul[material] = haul.get(material, 0.0) - edit.added[material]
	if not edit.error.is_empty():
		var is_too_dear := edit.error.begins_with("max_added")
		refused.emit("You have too little to build that." if is_too_dear else edit.error)
	return edit.outcome == VoxelForgeEdit.Outcome.ACCEPTED

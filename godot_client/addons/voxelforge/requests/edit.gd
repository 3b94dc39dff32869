@tool
class_name VoxelForgeEdit
extends VoxelForgeRequest
## An edit or an undo that has been submitted, and later what came of it.

## What became of an edit.
enum Outcome {
	PENDING, ## No answer has come yet.
	ACCEPTED, ## It is durable in the world's log.
	REFUSED, ## It is not in the log, and [member VoxelForgeRequest.error] says why.
	UNKNOWN, ## No answer came. To find out, submit it again with the same [member request_id].
}

## Identifies the edit. A world applies an edit only once for each author and request id.
var request_id := ""
## What became of the edit.
var outcome := Outcome.PENDING
## The cubic metres of each material that it turned to air. An undo's are negative.
var dug: Dictionary[StringName, float] = {}
## The cubic metres of each material that it turned to rock. An undo's are negative.
var added: Dictionary[StringName, float] = {}
## The cubic metres of each material that it cut loose, which [member dug] leaves out. An undo's are
## negative.
var collapsed: Dictionary[StringName, float] = {}


func _fail(reason: String) -> void:
	outcome = Outcome.REFUSED if request_id.is_empty() else Outcome.UNKNOWN
	super(reason)


func _read(event: Dictionary, _space: Space, world: VoxelForgeWorld) -> void:
	outcome = event["outcome"]
	if world != null:
		dug = world._volumes(event, "yields", "dug")
		added = world._volumes(event, "yields", "added")
		collapsed = world._volumes(event, "collapse_yields", "dug")

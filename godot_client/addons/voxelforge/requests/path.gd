@tool
class_name VoxelForgePath
extends VoxelForgeRequest
## The answer to [method VoxelForgeTerrain.find_path], or one of a [VoxelForgePathWatch].
##
## It holds for the terrain as of its [member VoxelForgeRequest.sequence].

## How a search ended.
enum Outcome {
	NONE, ## No answer has come yet, or [member VoxelForgeRequest.error] says why none will.
	FOUND, ## The waypoints lead to the end.
	UNREACHABLE, ## No path exists.
	OUT_OF_BUDGET, ## The search stopped at its budget, so a path may exist.
	START_IN_ROCK, ## The start is inside rock.
	START_OFF_FLOOR, ## The agent can stand nowhere near the start, as in mid-air or deep water.
	END_IN_ROCK, ## The end is inside rock.
	END_OFF_FLOOR, ## The agent can stand nowhere near the end.
}

## How the search ended.
var outcome := Outcome.NONE
## Points on the floor, joined by straight lines. If no path was found, they lead to the reachable
## point nearest the end. There are none if the start is in rock or off the floor.
var waypoints := PackedVector3Array()
## If a route id was given and the path was found: the line that adds it to the world as a route,
## through [method VoxelForgeTerrain.submit_json].
var route_line := ""

var _waypoints_voxels: Array[PackedFloat64Array] = []


func _read(event: Dictionary, space: Space, _world: VoxelForgeWorld) -> void:
	var path: Dictionary = event["path"]
	if path.is_empty():
		return
	outcome = path["outcome"]
	route_line = path["route_line"]
	for voxels: PackedFloat64Array in path["waypoints"]:
		_waypoints_voxels.append(voxels)
		waypoints.append(space.from_voxels(voxels))

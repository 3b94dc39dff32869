extends "case.gd"
## The example's island, whose maps and stamps are read through Godot.

const ISLAND = "res://game/worlds/island.json"
## In voxels, at the level of the sea.
const OFFSHORE = [-4000, -4000, -1400]


func test_the_island_has_its_spawn_points_and_a_sea_that_does_not_collide():
	terrain.world_file = ISLAND
	terrain.lod_count = 1
	terrain.view_radius = 2
	terrain.rotation.y = 0.7
	var viewer = await open_at(Vector3(0, 500, 0))
	expect(not terrain.world.spawn_points.is_empty(), "spawn points")
	for point in terrain.world.spawn_points.values():
		var start = terrain.get_spawn_transform(point)
		await terrain.wait_for_collision(around(start.origin)).finished
		expect_near(hit(start.origin + Vector3.UP), start.origin, 0.2, "the floor of " + point.name)
		var ahead = terrain.to_voxels(start * (100.0 * Vector3.FORWARD))
		var way = Vector2(ahead[0] - point.floor_voxels[0], ahead[1] - point.floor_voxels[1])
		expect_near(angle_difference(way.angle(), deg_to_rad(point.yaw_degrees)), 0.0, 0.01, "yaw")

	viewer.position = terrain.from_voxels(OFFSHORE)
	await process_frame
	await terrain.view_completed
	var sea = terrain.find_child("water", true, false).shown.values()
	expect_equal(sea.size(), 6 * 6, "tiles with water")
	var arrays = sea[0].mesh.surface_get_arrays(0)
	var corners = Array(arrays[Mesh.ARRAY_INDEX].slice(0, 3)).map(
			func(index): return sea[0].to_global(arrays[Mesh.ARRAY_VERTEX][index]))
	expect_near(Plane(corners[0], corners[1], corners[2]).normal, Vector3.UP, 0.001, "its face")
	var middle = (corners[0] + corners[1] + corners[2]) / 3.0
	var samples = await finished(terrain.sample([middle + Vector3.UP, middle + Vector3.DOWN]))
	expect_equal(samples.are_underwater, [false, true], "what is above and below it")
	viewer.position = middle
	await terrain.wait_for_collision(around(middle)).finished
	expect(not hit(middle + Vector3.UP).distance_to(middle) < 0.5, "no collision at the surface")


func test_a_missing_map_is_named():
	var file = FileAccess.open("user://island.json", FileAccess.WRITE)
	file.store_string(FileAccess.get_file_as_string(ISLAND))
	file.close()
	terrain.world_file = "user://island.json"
	scene.add_child(terrain)
	await terrain.error_occurred
	expect_error(".png")
	expect_equal(terrain.state, VoxelForgeTerrain.State.FAILED, "the state")

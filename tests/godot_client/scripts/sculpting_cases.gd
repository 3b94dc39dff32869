extends "case.gd"
## Shapes, operations, mining rules and prefabs, against the terrain that they leave.

const UP = Vector3.UP
const SKY = GROUND + 6.0 * UP


## Opens a terrain that is moved and tilted, and returns a place in its sky.
func open_tilted():
	terrain.transform = Transform3D(Basis(Vector3(1, 3, 2).normalized(), 0.7), Vector3(30, 9, -50))
	await open_at(terrain.transform * GROUND)
	return terrain.transform * SKY


func accepted(brushes, options = {}):
	var typed: Array[VoxelForgeBrush] = []
	typed.assign(brushes)
	var edit = await finished(terrain.submit(typed, options))
	expect_equal(edit.error, "", "the edit's error")
	return edit


func expect_terrain(place, rock, air, what):
	var samples = await finished(terrain.sample((rock + air).map(func(at): return place * at)))
	var signs = rock.map(func(_at): return -1.0) + air.map(func(_at): return 1.0)
	expect_equal(Array(samples.densities).map(signf), signs, what)


func test_a_wedge_and_a_prefab_turn_as_their_basis_says():
	var sky = await open_tilted()
	var wedge = VoxelForgeBrush.wedge(sky, Vector3(6, 4, 2)).adding(&"slate")
	var rock = [Vector3(2.5, 1.2, 0.6), Vector3(2.5, -1.5, -0.6), Vector3(-1.5, -1.6, 0)]
	var air = [Vector3(-2.5, 1.2, 0), Vector3(-0.5, 0.3, 0), Vector3(2, -1, 1.4)]
	var built = await accepted([wedge])
	var copy = await finished(terrain.copy(sky, Vector3(7, 5, 3)))
	expect_equal(copy.prefab.get_size(), Vector3(7, 5, 3), "the prefab's size")
	expect_near(copy.anchor, sky, 0.001, "its anchor")
	terrain.undo(built.sequence)
	terrain.upload(copy.prefab)

	var axes = terrain.basis
	var turns = [Basis(), Basis(axes.y, PI / 2), Basis(axes.x, PI / 2), Basis(axes.z, -PI / 2)]
	turns.append(Basis(axes.y, 1.0) * Basis(axes.z, PI / 2 - 0.002) * Basis(axes.x, 0.4))
	seed(7)
	for count in 6:
		turns.append(Basis.from_euler(Vector3(randf(), randf(), randf()) * TAU))
	for turn in turns:
		wedge.rotation = turn
		for brush in [wedge, VoxelForgeBrush.paste(copy.prefab, sky).turned(turn)]:
			var edit = await accepted([brush])
			await expect_terrain(Transform3D(turn * axes, sky), rock, air, "turned by %s" % turn)
			expect_near(edit.added[&"slate"], 24.0, 1.2, "the volume")
			terrain.undo(edit.sequence)


func test_round_shapes_have_their_volumes_and_a_stroke_is_undone_as_one():
	var sky = await open_tilted()
	var top = sky + 3.0 * UP
	var volumes = {
		VoxelForgeBrush.cylinder(sky, top, 1.0): 3.0 * PI,
		VoxelForgeBrush.cone(sky, top, 2.0): 4.0 * PI,
		VoxelForgeBrush.cylinder(sky, top, 2.0).tapered(0.0): 4.0 * PI,
		VoxelForgeBrush.cone(sky, top, 2.0).tapered(1.0): 7.0 * PI,
	}
	for brush in volumes:
		var preview = await finished(terrain.preview_edit([brush.adding(&"clay")]))
		expect_near(preview.added[&"clay"], volumes[brush], 0.3, "a shape's volume")

	var first = await accepted([VoxelForgeBrush.cone(sky, top, 2.0).adding(&"clay")])
	var rim = Vector3(1.4, 0.3, 0)
	await expect_terrain(Transform3D(), [sky + rim], [top - rim], "a cone on its base")
	var second = await accepted([VoxelForgeBrush.sphere(top, 1.5).roughened(0.5).adding(&"sand")])
	var radii = []
	for step in 12:
		var outward = Vector3.RIGHT.rotated(UP, step * TAU / 12)
		var ray = await finished(terrain.cast_ray(top + 4.0 * outward, -outward, 4))
		radii.append(4.0 - ray.distance)
	expect(radii.min() > 0.95 and radii.max() < 2.05, "roughness within its depth: %s" % [radii])
	expect(radii.max() - radii.min() > 0.15, "a rough ball: %s" % [radii])
	var undo = await finished(terrain.undo_all([second.sequence, first.sequence]))
	expect_equal(undo.sequence, 3, "the one entry")
	expect_near(undo.added[&"clay"], -first.added[&"clay"], 0.01, "what was taken back")
	await expect_terrain(Transform3D(), [], [top, sky + UP], "both to be gone")


func test_the_surface_is_flattened_eroded_and_smoothed_in_metres():
	await open_tilted()
	var ground = terrain.transform * GROUND
	var up = terrain.basis.y
	var normal = (up + 0.3 * terrain.basis.x - 0.2 * terrain.basis.z).normalized()
	var plane = Plane(normal, ground)
	for way in VoxelForgeBrush.Direction.values():
		var brush = VoxelForgeBrush.sphere(ground, 4.0).flattening(ground, normal, &"sand", way)
		var edit = await accepted([brush])
		var goes = [way != VoxelForgeBrush.Direction.UP, way != VoxelForgeBrush.Direction.DOWN]
		expect_equal([edit.dug.has(&"grass"), edit.added.has(&"sand")], goes, "what it moves")
		if way == VoxelForgeBrush.Direction.BOTH:
			for aside in [terrain.basis.x, -terrain.basis.x, terrain.basis.z]:
				var ray = await finished(terrain.cast_ray(ground + 2.0 * aside + 2.0 * up, -up, 5))
				expect_near(plane.distance_to(ray.position), 0.0, 0.015, "the height off the plane")
		terrain.undo(edit.sequence)

	for count in 4:
		await accepted([VoxelForgeBrush.sphere(ground, 3.0).eroding(0.1, 0.5)])
	var dent = await finished(terrain.cast_ray(ground + up, -up, 5))
	expect_near(dent.distance, 1.4, 0.05, "the depth of four erodes")
	await accepted([VoxelForgeBrush.box(ground, Vector3(1, 3, 1)).adding(&"slate")])
	var smooth = await accepted([VoxelForgeBrush.sphere(ground + 1.5 * up, 2.0).smoothing()])
	expect(smooth.dug.get(&"slate", 0.0) > 0.05, "a smooth to take a post's corners")
	await accepted([VoxelForgeBrush.sphere(ground, 4.0).healing()])
	var healed = await finished(terrain.cast_ray(ground + up, -up, 5))
	expect_near(healed.distance, 1.0, 0.05, "the ground after a heal")


func test_power_spare_and_caps_bound_an_edit_and_a_preview_prices_it():
	await open_at(GROUND)
	expect_equal(terrain.world.materials[&"gold_ore"].hardness, 4.0, "gold's hardness")
	expect(terrain.world.max_power == INF and not terrain.get_area().has_volume(), "no bounds")
	var pit = VoxelForgeBrush.sphere(GROUND - 2.0 * UP, 2.5)
	var kinds = {0: [], 1: ["grass"], 3.5: ["stone", "grass"], 4: ["stone", "grass", "gold_ore"]}
	for power in kinds:
		var dig = await finished(terrain.preview_edit([pit], {"power": power}))
		expect_equal(dig.dug.keys().map(str), kinds[power], "what a power of %s digs" % power)
	var spared = await finished(terrain.preview_edit([pit.sparing([&"grass", &"stone"])]))
	expect_equal(spared.dug.keys(), [&"gold_ore"], "what is not spared")
	var capped = await finished(terrain.submit([pit], {"max_dug": {}}))
	expect("max_dug" in capped.error, "no caps to be caps of 0")

	var block = VoxelForgeBrush.box(GROUND + Vector3(3, 1, 3), Vector3(1, 2, 3)).adding(&"slate")
	var preview = await finished(terrain.preview_edit([block], {}, true))
	var top = AABB()
	for index in preview.meshes.size():
		for vertex in preview.transforms[index] * preview.meshes[index].get_faces():
			if vertex.y > GROUND.y + 1.0:
				top = top.expand(vertex) if top.position else AABB(vertex, Vector3.ZERO)
	expect_near(top.end, GROUND + Vector3(3.5, 2, 4.5), 0.05, "the previewed block's corner")
	expect_near(hit(block.position + 2.0 * UP).y, GROUND.y, 0.01, "the ground after a preview")
	var too_little = {"max_added": {"slate": preview.added[&"slate"] - 0.001}}
	expect("max_added" in (await finished(terrain.submit([block], too_little))).error, "a refusal")
	var built = await accepted([block], {"max_added": preview.added})
	expect_equal(built.added, preview.added, "the price")


func test_a_prefab_is_kept_in_a_file_or_a_resource():
	await open_at(GROUND)
	await terrain.add_rock(SKY, 1.0, &"slate").finished
	var copy = await finished(terrain.copy(SKY + Vector3(0.1, 0, 0.1), Vector3(3.25, 3, 3.25)))
	expect_equal(copy.prefab.save_file("user://ball.stamp"), OK, "saving")
	expect_equal(ResourceSaver.save(copy.prefab, "user://ball.res"), OK, "saving a resource")
	expect(copy.prefab.save_file("user://no/folder.stamp") != OK, "a bad path to fail")
	var aside = Vector3.ZERO
	for prefab in [VoxelForgePrefab.load_file("user://ball.stamp"), load("user://ball.res")]:
		aside.x += 8.0
		terrain.upload(prefab)
		var paste = VoxelForgeBrush.paste(prefab, copy.anchor + aside)
		paste.material = &"sand"
		paste.substitute.append(&"slate")
		expect_equal((await accepted([paste])).added.keys(), [&"sand"], "the substitute")
		for outward in [UP, Vector3.RIGHT, Vector3.BACK]:
			var ray = await finished(terrain.cast_ray(SKY + aside + 2.0 * outward, -outward, 2.0))
			expect_near(ray.distance, 1.0, 0.02, "the pasted ball's surface")


func test_bad_sculpting_finishes_with_its_cause():
	await open_at(GROUND)
	var ball = func(): return VoxelForgeBrush.sphere(GROUND, 1.0)
	var unknown = (await finished(terrain.copy(GROUND, Vector3.ONE))).prefab
	var calls = {
		"plane.normal": func():
				return terrain.submit([ball.call().flattening(GROUND, Vector3.ZERO)]),
		"mirror": func(): return terrain.submit([ball.call().turned(Basis.FLIP_X)]),
		"finite": func(): return terrain.submit([ball.call().turned(Basis() * NAN)]),
		"end_radius": func():
				return terrain.submit([VoxelForgeBrush.cone(GROUND, SKY, 1.0).tapered(NAN)]),
		"axis": func(): return terrain.submit([VoxelForgeBrush.cylinder(GROUND, GROUND, 1.0)]),
		"power": func(): return terrain.preview_edit([ball.call()], {"power": "steel"}),
		"max_added.sand": func():
				return terrain.submit([ball.call()], {"max_added": {"sand": NAN}}),
		"dictionary": func(): return terrain.submit([ball.call()], {"max_added": 3}),
		"no prefab": func(): return terrain.submit([VoxelForgeBrush.paste(null, GROUND)]),
		"asset": func(): return terrain.submit([VoxelForgeBrush.paste(unknown, GROUND)]),
		"missing": func(): return terrain.upload(VoxelForgePrefab.load_file("user://none.stamp")),
		"stamp": func(): return terrain.upload(VoxelForgePrefab.load_file(PLAIN)),
		"box": func(): return terrain.copy(GROUND, -Vector3.ONE),
		"entries": func(): return terrain.undo_all([]),
	}
	for cause in calls:
		var request = await finished(calls[cause].call())
		expect(cause in request.error, "an error with \"%s\": %s" % [cause, request.error])
		errors.erase(request.error)
	expect_equal((await finished(terrain.sample([GROUND]))).sequence, 0, "the log's length")

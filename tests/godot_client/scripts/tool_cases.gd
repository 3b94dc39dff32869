extends "case.gd"
## Cases that tools_test.py prepares for.

## By default Godot rounds UVs to 16 bits, which closes slivers a millimetre wide.
const NO_COMPRESSION = 64


func draws_generated_and_replaced_textures():
	var checks = Image.create_empty(2, 2, false, Image.FORMAT_RGB8)
	checks.fill(Color.MAGENTA)
	var surface = VoxelForgeSurface.new()
	surface.material_name = &"sand"
	surface.albedo_texture = ImageTexture.create_from_image(checks)
	terrain.surfaces = [surface] as Array[VoxelForgeSurface]
	terrain.texture_size = 128
	terrain.lod_count = 1
	terrain.upload_budget = 1000.0
	var camera = Camera3D.new()
	camera.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2.0), GROUND + 2.0 * Vector3.UP)
	var sun = DirectionalLight3D.new()
	camera.add_child(sun)
	scene.add_child(camera)
	await open_at(GROUND)
	await applied(terrain.paint(GROUND + Vector3(-3, 0, 0), 3.0, &"sand"), GROUND)

	var picture = await screenshot()
	var sand = picture.get_pixel(10, 48)
	expect(minf(sand.r, sand.b) > 0.6 and sand.g < 0.3, "magenta sand, but got %s" % sand)
	var row = range(128).map(func(x): return picture.get_pixel(x, 48))
	var brightest = row.map(func(color): return maxf(color.r, color.g))
	expect(brightest.min() > 0.2, "no dark band where the two blend: %s" % brightest.min())
	var greens = range(80, 128).map(func(x): return picture.get_pixel(x, 48).g)
	var grass = picture.get_pixel(110, 48)
	expect(grass.g > grass.r and grass.g > grass.b, "green grass, but got %s" % grass)
	expect(greens.max() - greens.min() > 0.06, "grass with a texture")

	terrain.shift_origin(Vector3(1234.25, 3.0, -77.5))
	var metrics = picture.compute_image_metrics(await screenshot(), false)
	expect(metrics.mean < 1.0, "the textures to stay in place after a shift: %s" % metrics)


func draws_clear_shallows_and_dark_depths():
	# A metre of water over the plain, and a pit in it to the camera's right.
	var text = FileAccess.get_file_as_string(PLAIN)
	var file = FileAccess.open("user://flooded.json", FileAccess.WRITE)
	file.store_string(text.replace('"open_sky": true,', '"open_sky": true, "water_level": -58,'))
	file.close()
	terrain.world_file = "user://flooded.json"
	terrain.texture_size = 128
	terrain.lod_count = 1
	terrain.upload_budget = 1000.0
	var camera = Camera3D.new()
	camera.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2.0), GROUND + 5.0 * Vector3.UP)
	camera.add_child(DirectionalLight3D.new())
	scene.add_child(camera)
	await open_at(GROUND)
	var pit = VoxelForgeBrush.box(GROUND + Vector3(4, 0, 0), Vector3(8, 20, 12))
	await applied(terrain.submit([pit] as Array[VoxelForgeBrush]), GROUND)
	var picture = await screenshot()
	var shallow = picture.get_pixel(20, 48)
	var deep = picture.get_pixel(90, 48)
	expect(shallow.g > shallow.b + 0.05, "grass through the shallows, but got %s" % shallow)
	expect(deep.b > deep.g + 0.05, "blue over the pit, but got %s" % deep)


func screenshot():
	for frame in 3:
		await RenderingServer.frame_post_draw
	return root.get_texture().get_image()


func imports_an_export_with_usable_uvs_and_tangents(path):
	var document = GLTFDocument.new()
	var state = GLTFState.new()
	expect_equal(document.append_from_file(path, state, NO_COMPRESSION), OK, "the import")
	# Godot makes up tangents for a file that has none.
	for mesh in state.json.meshes:
		for primitive in mesh.primitives:
			expect(primitive.attributes.has("TANGENT"), "tangents in the file")
	scene.add_child(document.generate_scene(state))

	var counts = {"triangles": 0, "flat": 0, "bad_tangent": 0, "against_u": 0, "against_v": 0}
	for instance in scene.find_children("*", "MeshInstance3D", true, false):
		for surface in instance.mesh.get_surface_count():
			inspect(instance.mesh.surface_get_arrays(surface), counts)
	expect(counts.triangles > 10_000, "a cave")
	expect_equal(counts.flat, 0, "triangles with under a fifth of their area in UV space")
	expect_equal(counts.bad_tangent, 0, "tangents that are not unit vectors along the surface")
	# A smooth normal can lean far from a small triangle's own.
	expect(counts.against_u + counts.against_v < counts.triangles / 100.0, "tangents along the UVs")


func inspect(arrays, counts):
	var points = arrays[Mesh.ARRAY_VERTEX]
	var uvs = arrays[Mesh.ARRAY_TEX_UV]
	var indices = arrays[Mesh.ARRAY_INDEX]
	for first in range(0, indices.size(), 3):
		var origin = indices[first]
		var sides = [1, 2].map(func(step): return points[indices[first + step]] - points[origin])
		var uv_sides = [1, 2].map(func(step): return uvs[indices[first + step]] - uvs[origin])
		var area = sides[0].cross(sides[1]).length()
		# Below a square centimetre, rounding decides.
		if area < 2e-4:
			continue
		var uv_area = uv_sides[0].cross(uv_sides[1])
		var along_u = (sides[0] * uv_sides[1].y - sides[1] * uv_sides[0].y) / uv_area
		var along_v = (sides[1] * uv_sides[0].x - sides[0] * uv_sides[1].x) / uv_area
		var normal = arrays[Mesh.ARRAY_NORMAL][origin]
		var four = arrays[Mesh.ARRAY_TANGENT].slice(4 * origin, 4 * origin + 4)
		var tangent = Vector3(four[0], four[1], four[2])
		counts.triangles += 1
		counts.flat += int(absf(uv_area) < 0.2 * area)
		counts.bad_tangent += int(absf(tangent.length() - 1.0) + absf(tangent.dot(normal)) > 0.01)
		counts.against_u += int(tangent.dot(along_u) <= 0.0)
		# A normal map's green points up the image, which is toward lower V.
		counts.against_v += int((normal.cross(tangent) * four[3]).dot(along_v) >= 0.0)

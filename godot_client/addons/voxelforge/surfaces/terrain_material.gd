@tool
extends ShaderMaterial
## terrain.gdshader, with the textures and the table of materials that it reads.

const DefaultSurfaces := preload("default_surfaces.gd")
const Space := preload("../internal/space.gd")
const TextureBaker := preload("texture_baker.gd")

## Every texture repeats a whole number of times in this many metres, as in the shader.
const PERIOD := 1024.0
## The shader enlarges distant textures by this factor.
const DISTANT_SCALE := 8


func _init() -> void:
	shader = preload("terrain.gdshader")


## The textures are drawn under `host` in the next frame. Until then materials have flat colours.
func dress(
		world: VoxelForgeWorld, chosen: Array[VoxelForgeSurface], pixels: int, host: Node
) -> void:
	var by_name: Dictionary[StringName, VoxelForgeSurface] = {}
	for surface in chosen:
		if surface != null and world.materials.has(surface.material_name):
			by_name[surface.material_name] = surface
		elif surface != null:
			push_warning("VoxelForge: the world has no material \"%s\"" % surface.material_name)

	# Materials with the same pattern share a layer of the textures.
	var layers: Array[VoxelForgeSurface] = []
	var layer_numbers := {}
	var table := Image.create_empty(256, 3, false, Image.FORMAT_RGBAF)
	for material: VoxelForgeWorld.MaterialInfo in world.materials.values():
		var surface: VoxelForgeSurface = by_name.get(material.name)
		if surface == null:
			surface = DefaultSurfaces.for_material(material.name)
		var source: Variant = surface
		var tint := surface.tint.srgb_to_linear()
		if surface.albedo_texture == null:
			source = surface.pattern
			tint *= material.color.srgb_to_linear() / TextureBaker.PATTERN_BRIGHTNESS
		if not layer_numbers.has(source):
			layer_numbers[source] = layers.size()
			layers.append(surface)
		var layer: int = layer_numbers[source]
		var repeats := snappedi(PERIOD / clampf(surface.size, 0.01, 128.0), DISTANT_SCALE)
		var finish := Color(surface.roughness, surface.metallic, surface.emission)
		table.set_pixel(material.id, 0, Color(tint, layer))
		table.set_pixel(material.id, 1, finish)
		table.set_pixel(material.id, 2, Color(repeats / PERIOD, surface.distant_variation, 0.0))
	set_shader_parameter(&"material_table", ImageTexture.create_from_image(table))
	set_shader_parameter(&"has_textures", false)

	if DisplayServer.get_name() != "headless":
		var baker := TextureBaker.new(layers, pixels)
		baker.baked.connect(_use_textures)
		host.add_child(baker)


## Keeps the textures where they are on the rock when the terrain moves or the origin shifts.
func anchor(space: Space) -> void:
	set_shader_parameter(&"to_pattern", Projection(space.global_to_pattern(PERIOD)))


## A copy of this material for a loose piece, whose textures move with it. `start` is the piece's
## global transform before it falls.
func for_piece(space: Space, start: Transform3D) -> ShaderMaterial:
	var copy := ShaderMaterial.new()
	copy.shader = shader
	for parameter: StringName in [&"material_table", &"colors", &"details", &"has_textures"]:
		copy.set_shader_parameter(parameter, get_shader_parameter(parameter))
	copy.set_shader_parameter(&"is_loose", true)
	copy.set_shader_parameter(&"to_pattern", Projection(space.global_to_pattern(PERIOD) * start))
	return copy


func _use_textures(colors: Texture2DArray, details: Texture2DArray) -> void:
	set_shader_parameter(&"colors", colors)
	set_shader_parameter(&"details", details)
	set_shader_parameter(&"has_textures", true)

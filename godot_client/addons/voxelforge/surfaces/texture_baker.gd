@tool
extends Node
## Draws each surface's textures once, on the graphics card, as layers of two arrays. Then it frees
## itself. A game's own textures go the same way, which gives them all one size and format.

signal baked(colors: Texture2DArray, details: Texture2DArray)

## The mean linear brightness of a generated pattern, wherever it takes the material's colour.
const PATTERN_BRIGHTNESS := 0.4

var _pixels: int


func _init(layers: Array[VoxelForgeSurface], pixels: int) -> void:
	_pixels = pixels
	process_mode = PROCESS_MODE_ALWAYS
	for surface in layers:
		var canvas := ColorRect.new()
		canvas.size = Vector2(2 * pixels, pixels)
		canvas.material = _painter(surface)
		var viewport := SubViewport.new()
		viewport.size = Vector2i(canvas.size)
		viewport.disable_3d = true
		viewport.transparent_bg = true
		viewport.render_target_update_mode = SubViewport.UPDATE_ONCE
		viewport.add_child(canvas)
		add_child(viewport)


## The canvases queue their drawing as they enter the tree, so they are fully drawn by the next
## frame.
func _process(_delta: float) -> void:
	set_process(false)
	RenderingServer.frame_post_draw.connect(_collect, CONNECT_ONE_SHOT | CONNECT_DEFERRED)


func _painter(surface: VoxelForgeSurface) -> ShaderMaterial:
	var painter := ShaderMaterial.new()
	if surface.albedo_texture == null:
		painter.shader = preload("bake_pattern.gdshader")
		painter.set_shader_parameter(&"pattern", surface.pattern)
		painter.set_shader_parameter(&"pixels", _pixels)
	else:
		painter.shader = preload("bake_textures.gdshader")
		for map: String in ["albedo", "normal", "roughness", "height"]:
			painter.set_shader_parameter(map + "_texture", surface.get(map + "_texture"))
		painter.set_shader_parameter(&"has_normals", surface.normal_texture != null)
		painter.set_shader_parameter(&"has_heights", surface.height_texture != null)
	return painter


func _collect() -> void:
	var sheets: Array[Image] = []
	for viewport: SubViewport in get_children():
		sheets.append(viewport.get_texture().get_image())
	baked.emit(_stack(sheets, 0), _stack(sheets, _pixels))
	queue_free()


func _stack(sheets: Array[Image], left: int) -> Texture2DArray:
	var layers: Array[Image] = []
	for sheet in sheets:
		var layer := sheet.get_region(Rect2i(left, 0, _pixels, _pixels))
		layer.generate_mipmaps()
		layers.append(layer)
	var stack := Texture2DArray.new()
	stack.create_from_images(layers)
	return stack

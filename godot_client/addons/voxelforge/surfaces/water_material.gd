@tool
extends ShaderMaterial
## water.gdshader, with the ripples that it reads.

const Space := preload("../internal/space.gd")

## The ripples repeat a whole number of times in this many metres, as in the shader.
const PERIOD := 1024.0
const RIPPLE_PIXELS := 256


func _init() -> void:
	shader = preload("water.gdshader")
	# The water hides whatever was drawn before it, so other transparent things must be drawn later.
	render_priority = -1
	if DisplayServer.get_name() != "headless":
		set_shader_parameter(&"ripples", _make_ripples())


## Keeps the ripples where they are when the terrain moves or the origin shifts.
func anchor(space: Space) -> void:
	set_shader_parameter(&"global_to_pattern", Projection(space.global_to_pattern(PERIOD)))


static func _make_ripples() -> Texture2D:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.03
	noise.fractal_octaves = 2
	var image := noise.get_seamless_image(RIPPLE_PIXELS, RIPPLE_PIXELS, false, false, 0.3)
	image.bump_map_to_normal_map(5.0)
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)

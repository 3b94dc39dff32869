@tool
## The default look of each material for which the game gives no VoxelForgeSurface.

const Pattern := VoxelForgeSurface.Pattern

const BUILT_IN: Dictionary[StringName, Dictionary] = {
	&"soil": {"pattern": Pattern.SOIL, "size": 2.0},
	&"grass": {"pattern": Pattern.GRASS, "size": 2.0, "tint": Color(1.0, 0.86, 0.92)},
	&"sand": {"pattern": Pattern.SAND, "size": 2.5, "distant_variation": 0.4},
	&"snow": {"pattern": Pattern.SNOW, "size": 4.0},
	&"limestone": {"pattern": Pattern.LAYERED_ROCK, "size": 4.0},
	&"sandstone": {"pattern": Pattern.LAYERED_ROCK, "size": 3.0},
	&"basalt": {"roughness": 0.7, "tint": Color(1.25, 1.25, 1.25)},
	&"slate": {"pattern": Pattern.LAYERED_ROCK, "size": 2.5, "roughness": 0.7},
	&"moss": {"pattern": Pattern.GRASS, "size": 1.0},
	&"clay": {"pattern": Pattern.SOIL, "size": 2.5, "tint": Color(0.86, 0.95, 1.05)},
	&"gravel": {"pattern": Pattern.GRAVEL, "size": 1.6},
	&"coral": {"pattern": Pattern.GRAVEL, "size": 1.0},
	&"crystal": {"pattern": Pattern.CRYSTAL, "tint": Color(0.85, 0.6, 0.85), "emission": 0.8},
	&"coal_ore": {"pattern": Pattern.ORE, "size": 2.0},
}
const METAL_ORE := {"pattern": Pattern.ORE, "size": 2.0, "metallic": 0.5, "emission": 0.1}


static func for_material(material_name: StringName) -> VoxelForgeSurface:
	var surface := VoxelForgeSurface.new()
	var fallback := METAL_ORE if material_name.ends_with("_ore") else {}
	var settings: Dictionary = BUILT_IN.get(material_name, fallback)
	for property: String in settings:
		surface.set(property, settings[property])
	return surface

// Draws a generated pattern for terrain.gdshader: colours on the left, details on the right.
shader_type canvas_item;
render_mode blend_disabled, unshaded;

#include "patterns.gdshaderinc"

uniform int pattern;
uniform int pixels;

// In the order of VoxelForgeSurface.Pattern.
Texel draw(vec2 uv) {
	switch (pattern) {
		case 1: return layered_rock(uv);
		case 2: return soil(uv);
		case 3: return grass(uv);
		case 4: return sand(uv);
		case 5: return snow(uv);
		case 6: return gravel(uv);
		case 7: return ore(uv);
		case 8: return crystal(uv);
		case 9: return masonry(uv);
	}
	return rock(uv);
}

void fragment() {
	vec2 uv = fract(UV * vec2(2.0, 1.0));
	bool is_color = UV.x < 0.5;
	// The loop samples the neighbours to the right and above, for the slope, and last the texel
	// itself, which stays in `texel`.
	vec3 heights = vec3(0.0);
	Texel texel;
	for (int index = is_color ? 2 : 0; index < 3; index++) {
		vec2 neighbour = vec2(float(index == 0), -float(index == 1));
		texel = draw(uv + neighbour / float(pixels));
		heights = vec3(heights.yz, texel.height);
	}
	if (is_color) {
		COLOR = vec4(pow(max(texel.color, 0.0), vec3(1.0 / 2.2)), texel.height);
	} else {
		vec2 slope = (heights.xy - heights.z) * texel.depth * float(pixels);
		COLOR = vec4(normalize(vec3(-slope, 1.0)).xy * 0.5 + 0.5, texel.roughness, texel.mask);
	}
}

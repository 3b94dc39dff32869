// The terrain's look: up to four materials a triangle, each projected along three axes, and blended
// by height, so that a border follows the stones and blades of its textures.
shader_type spatial;

// As in terrain_material.gd.
const float PERIOD = 1024.0;
const float DISTANT_SCALE = 8.0;
// How far a texture's height, and noise, may move a border, and how sharp the border is.
const float HEIGHT_SWAY = 0.9;
const float NOISE_SWAY = 0.35;
const float NEAR_SHARPNESS = 36.0;
const float FAR_SHARPNESS = 14.0;

// A column for each material. Row 0 holds its tint and texture layer; row 1 its roughness,
// metalness and glow; row 2 its repeats per metre and its variation at a distance.
uniform sampler2D material_table : filter_nearest;
// Albedo and height.
uniform sampler2DArray colors : source_color, filter_linear_mipmap_anisotropic, repeat_enable;
// The normal's x and y, roughness, and how much of the tint, metalness and glow applies.
uniform sampler2DArray details : filter_linear_mipmap_anisotropic, repeat_enable;
uniform bool has_textures = false;
// Transforms to the space that the textures are laid out in, from global space. For a loose piece
// it is from the mesh's own space, so that the textures move with the piece.
uniform mat4 to_pattern;
uniform bool is_loose = false;

varying flat vec4 ids;
varying vec4 weights;
// Both are along the terrain's own axes.
varying vec3 place;
varying vec3 facing;

struct Look {
	vec4 color;
	// The tilt of the normal, along the terrain's axes.
	vec3 tilt;
	float roughness;
	float mask;
};

// The derivatives are taken beforehand, since textures are read inside branches.
struct Footprint {
	vec3 centre;
	vec3 across;
	vec3 down;
	vec3 normal;
	vec3 planes;
};

void vertex() {
	ids = CUSTOM0;
	weights = CUSTOM1;
	place = (to_pattern * (is_loose ? vec4(VERTEX, 1.0) : MODEL_MATRIX * vec4(VERTEX, 1.0))).xyz;
	facing = NORMAL;
}

void add_plane(inout Look look, Footprint spot, vec3 u, vec3 v, float layer, float scale,
		float share) {
	if (share > 0.0) {
		vec3 uv = vec3(scale * vec2(dot(spot.centre, u), -dot(spot.centre, v)), layer);
		vec2 across = scale * vec2(dot(spot.across, u), -dot(spot.across, v));
		vec2 down = scale * vec2(dot(spot.down, u), -dot(spot.down, v));
		vec4 detail = textureGrad(details, uv, across, down);
		look.color += share * textureGrad(colors, uv, across, down);
		look.tilt += share * (u * (detail.x * 2.0 - 1.0) + v * (detail.y * 2.0 - 1.0));
		look.roughness += share * detail.z;
		look.mask += share * detail.w;
	}
}

// Samples three planes at the material's own size, and then three enlarged. A loop keeps the code
// short, so that drivers compile it much faster.
Look project(Footprint spot, float layer, float scale, float enlarged) {
	Look look = Look(vec4(0.0), vec3(0.0), 0.0, 0.0);
	for (int index = 0; index < 6; index++) {
		vec3 axis = vec3(equal(ivec3(index % 3), ivec3(0, 1, 2)));
		vec3 up = vec3(0.0, 1.0 - axis.y, -axis.y);
		vec3 right = cross(up, axis) * sign(dot(spot.normal, axis));
		float share = dot(spot.planes, axis) * (index < 3 ? 1.0 - enlarged : enlarged);
		add_plane(look, spot, right, up, layer, index < 3 ? scale : scale / DISTANT_SCALE, share);
	}
	return look;
}

vec4 lattice_value(vec3 cell, float count) {
	uvec3 wrapped = uvec3(mod(cell + 0.5, count));
	uint state = wrapped.x * 0x9e3779b1u + wrapped.y * 0x85ebca6bu + wrapped.z * 0xc2b2ae35u;
	state = (state ^ (state >> 15u)) * 0x846ca68bu;
	state ^= state >> 16u;
	return vec4((uvec4(state) >> uvec4(0u, 8u, 16u, 24u)) & uvec4(255u)) / 127.5 - 1.0;
}

// Four smooth noises from -1 to 1, with features of `size` metres.
vec4 patches(vec3 point, float size) {
	vec3 cell = floor(point / size);
	vec3 fade = smoothstep(0.0, 1.0, point / size - cell);
	vec4 sum = vec4(0.0);
	for (int index = 0; index < 8; index++) {
		vec3 corner = vec3(ivec3(index, index >> 1, index >> 2) & ivec3(1));
		vec3 share = mix(1.0 - fade, fade, corner);
		sum += share.x * share.y * share.z * lattice_value(cell + corner, PERIOD / size);
	}
	return sum;
}

// A material's score at a point, which sets its share of the blend. The noise depends on the
// material's id and not on its slot, which differs from one triangle to the next.
float claim(float presence, float height, vec4 noise, float id) {
	float wander = 0.5 * dot(noise, cos(id * vec4(1.3, 2.1, 3.7, 4.9)));
	float freedom = min(4.0 * presence, 1.0) * min(4.0 - 4.0 * presence, 1.0);
	return presence + freedom * (HEIGHT_SWAY * (height - 0.5) + NOISE_SWAY * wander);
}

void fragment() {
	vec3 normal = normalize(facing);
	vec3 planes = max(pow(abs(normal), vec3(6.0)) - 0.01, 0.0);
	planes /= planes.x + planes.y + planes.z;
	Footprint spot = Footprint(place, dFdx(place), dFdy(place), normal, planes);
	float remoteness = smoothstep(6.0, 45.0, length(VERTEX));
	vec4 broad = patches(place, 16.0);
	vec4 fine = patches(place + 3.0 * broad.xyz, 2.0);

	// A softmax of the claims, which needs no second pass over the materials.
	float sharpness = mix(NEAR_SHARPNESS, FAR_SHARPNESS, remoteness);
	float total = 0.0;
	vec3 albedo = vec3(0.0);
	vec3 tilt = vec3(0.0);
	vec2 finish = vec2(0.0);
	vec3 glow = vec3(0.0);
	for (int slot = 0; slot < 4; slot++) {
		// With multisampling, a weight can be extrapolated past its range.
		float presence = min(weights[slot], 1.0);
		if (presence > 0.0) {
			int id = int(ids[slot]);
			vec4 tint = texelFetch(material_table, ivec2(id, 0), 0);
			vec3 traits = texelFetch(material_table, ivec2(id, 1), 0).xyz;
			vec2 tiling = texelFetch(material_table, ivec2(id, 2), 0).xy;
			Look look = Look(vec4(0.4), vec3(0.0), 1.0, 1.0);
			if (has_textures) {
				look = project(spot, tint.a, tiling.x, remoteness * tiling.y);
			}
			float strength = claim(presence, look.color.a, fine, float(id));
			float share = presence * exp2(sharpness * (strength - 0.5));
			vec3 color = look.color.rgb * mix(vec3(1.0), tint.rgb, look.mask);
			total += share;
			albedo += share * color;
			tilt += share * look.tilt;
			finish += share * traits.xy * vec2(look.roughness, look.mask);
			glow += share * color * traits.z * look.mask;
		}
	}
	tilt /= total;

	// Broad changes of tone break up large areas of one material.
	float warmth = 0.16 * broad.w + 0.06 * fine.x;
	albedo *= (1.0 + 0.16 * broad.x + 0.12 * fine.w) * (1.0 + warmth * vec3(1.0, 0.2, -0.8));
	ALBEDO = min(albedo / total, 0.95);
	ROUGHNESS = finish.x / total;
	METALLIC = finish.y / total;
	SPECULAR = 0.5 - 0.35 * ROUGHNESS;
	EMISSION = glow / total;
	vec3 bumped = normal * (sqrt(max(1.0 - dot(tilt, tilt), 0.05)) - dot(normal, tilt)) + tilt;
	NORMAL = normalize(mat3(VIEW_MATRIX) * (mat3(MODEL_MATRIX) * bumped));
}

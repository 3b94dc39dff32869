// Water that darkens with depth, bends what lies under it, mirrors the sky, foams at the shore and
// runs with its flow, which UV holds in metres a second.
shader_type spatial;
render_mode cull_disabled, depth_draw_always;

// How much of each colour a metre of water absorbs, and the colour of water too deep to see
// through.
const vec3 ABSORPTION = vec3(0.42, 0.1, 0.075);
const vec3 DEEP_COLOR = vec3(0.006, 0.07, 0.15);
const vec3 FOAM_COLOR = vec3(0.85);
const float FOAM_DEPTH = 0.35;
// The ripples are carried downstream for this many seconds, and then fade back to their start.
const float FLOW_PERIOD = 2.0;

uniform sampler2D ripples : hint_normal, filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2D scene_color : hint_screen_texture, filter_linear, repeat_disable;
uniform sampler2D scene_depth : hint_depth_texture, filter_nearest, repeat_disable;
uniform mat4 global_to_pattern;

// Along the terrain's own x and z.
varying vec2 place;

void vertex() {
	place = (global_to_pattern * (MODEL_MATRIX * vec4(VERTEX, 1.0))).xz;
}

vec2 tilt_at(vec2 uv) {
	return texture(ripples, uv).xy * 2.0 - 1.0;
}

// Each ripple size divides PERIOD of water_material.gd, and each drift covers a whole number of
// repeats by the time TIME wraps, so the ripples never jump.
vec2 waves(vec2 at, vec2 flow) {
	float phase = fract(TIME / FLOW_PERIOD);
	vec2 drift = TIME * vec2(0.02, 0.01);
	vec2 first = tilt_at((at - flow * FLOW_PERIOD * phase) / 4.0 + drift);
	vec2 second = tilt_at((at - flow * FLOW_PERIOD * fract(phase + 0.5)) / 4.0 + drift);
	vec2 fine = mix(first, second, abs(1.0 - 2.0 * phase)) * (0.2 + 0.15 * min(length(flow), 2.0));
	return fine + 0.2 * tilt_at(at.yx / 16.0 - drift) + 0.16 * tilt_at(at / 128.0 + 0.25 * drift);
}

// The view-space position of the opaque surface that is drawn at a point of the screen.
vec3 solid_at(vec2 screen_uv, mat4 inverse_projection) {
	vec3 device = vec3(screen_uv * 2.0 - 1.0, textureLod(scene_depth, screen_uv, 0.0).x);
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	device.z = device.z * 2.0 - 1.0;
#endif
	vec4 point = inverse_projection * vec4(device, 1.0);
	return point.xyz / point.w;
}

void fragment() {
	mat3 to_view = mat3(VIEW_MATRIX) * mat3(MODEL_MATRIX);
	vec3 up = to_view[1];
	vec2 tilt = waves(place, UV);
	NORMAL = normalize(NORMAL + to_view * vec3(tilt.x, 0.0, tilt.y));

	float depth = max(dot(VERTEX - solid_at(SCREEN_UV, INV_PROJECTION_MATRIX), up), 0.0);
	vec2 bent = SCREEN_UV + tilt * 0.3 * (FRONT_FACING ? min(depth, 1.0) : 1.0) / (1.0 - VERTEX.z);
	// What stands in front of the water must not show in it.
	bent = solid_at(bent, INV_PROJECTION_MATRIX).z < VERTEX.z ? bent : SCREEN_UV;
	// Light bends toward the vertical, so its path is at most half as long again as the depth.
	vec3 beyond = solid_at(bent, INV_PROJECTION_MATRIX) - VERTEX;
	float path = min(length(beyond), 1.5 * abs(dot(beyond, up))) + abs(dot(beyond, up));
	vec3 clarity = FRONT_FACING ? exp(-ABSORPTION * path) : vec3(0.55, 0.8, 0.9);

	float surge = 0.5 + 0.5 * sin(TAU * (TIME / 4.0 + depth / FOAM_DEPTH) + 6.0 * tilt.x);
	float shore = FRONT_FACING ? 1.0 - min(depth / FOAM_DEPTH, 1.0) : 0.0;
	float foam = 0.6 * smoothstep(0.45, 1.0, shore * (0.6 + 0.5 * surge) + 2.5 * shore * tilt.y);
	float mirrored = pow(1.0 - clamp(dot(NORMAL, VIEW), 0.0, 1.0), 5.0);

	ALBEDO = mix(DEEP_COLOR * (1.0 - clarity), FOAM_COLOR, foam);
	EMISSION = textureLod(scene_color, bent, 0.0).rgb * clarity * (1.0 - mirrored) * (1.0 - foam);
	// Far away, ripples too small to see blur what the water mirrors.
	ROUGHNESS = mix(0.08, 0.3, max(foam, smoothstep(10.0, 400.0, -VERTEX.z)));
	SPECULAR = 0.35;
	ALPHA = FRONT_FACING ? smoothstep(0.0, 0.04, depth) : 1.0;
}

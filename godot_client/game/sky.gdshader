shader_type sky;

#include "res://addons/voxelforge/surfaces/noise.gdshaderinc"

const vec3 ZENITH = vec3(0.06, 0.19, 0.58);
const vec3 HORIZON = vec3(0.5, 0.64, 0.84);
// The sea beyond the last tiles.
const vec3 FAR_SEA = vec3(0.27, 0.38, 0.54);
const vec3 SUNLIT_CLOUD = vec3(1.25, 1.2, 1.15);
const vec3 SHADED_CLOUD = vec3(0.62, 0.68, 0.8);

void sky() {
	float height = max(EYEDIR.y, 0.0);
	vec2 overhead = 0.05 * EYEDIR.xz / (height + 0.15);
	float thickness = fractal(overhead, vec2(14.0), 6, 3);
	float cover = smoothstep(0.0, 0.4, thickness) * smoothstep(0.0, 0.2, height);
	vec3 cloud = mix(SUNLIT_CLOUD, SHADED_CLOUD, smoothstep(0.2, 0.7, thickness));
	float sunward = max(dot(EYEDIR, LIGHT0_DIRECTION), 0.0);
	vec3 clear = mix(HORIZON, ZENITH, pow(height, 0.55));
	vec3 sun = LIGHT0_COLOR * (0.3 * pow(sunward, 12.0) + 20.0 * pow(sunward, 4000.0));
	COLOR = mix(mix(clear + sun, cloud, cover), FAR_SEA, smoothstep(0.0, 0.08, -EYEDIR.y));
}

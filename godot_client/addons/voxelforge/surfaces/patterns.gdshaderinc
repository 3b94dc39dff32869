// The generated textures. Each tiles over the unit square.
#include "noise.gdshaderinc"

// Equal to TextureBaker.PATTERN_BRIGHTNESS. A texel of this grey takes exactly the material's
// colour.
const float GREY = 0.4;

struct Texel {
	// Linear.
	vec3 color;
	// From 0 to 1, where 1 stands for `depth` times the texture's width.
	float height;
	float depth;
	float roughness;
	// How much of the material's colour, metalness and glow it takes.
	float mask;
};

// A grey that is warmer or cooler.
vec3 toned(float brightness, float warmth) {
	return GREY * brightness * (1.0 + warmth * vec3(1.0, 0.15, -1.0));
}

// A thin dark line along some stretches of the cells' borders.
float cracks(vec2 uv, Cell cell, float width, int seed) {
	float open = smoothstep(-0.1, 0.5, noise(uv, vec2(6.0), seed));
	return open * (1.0 - smoothstep(0.0, width * (0.3 + open), cell.edge));
}

Texel rock(vec2 uv) {
	vec2 bent = warp(uv, 6.0, 0.014, 1);
	Cell slab = voronoi(bent, vec2(4.0, 5.0), 30.0, 2);
	Cell chip = voronoi(bent, vec2(11.0, 14.0), 22.0, 3);
	Cell flake = voronoi(bent, vec2(30.0, 37.0), 14.0, 4);
	float grain = fractal(uv, vec2(40.0), 4, 5);
	float stain = fractal(uv, vec2(5.0), 5, 6);
	float crack = cracks(uv, slab, 0.035, 7) + 0.4 * cracks(uv, chip, 0.06, 8);
	float height = 0.5 + 0.4 * slab.facet + 0.15 * chip.facet + 0.045 * flake.facet + 0.014 * grain;
	float brightness = 0.72 + 0.6 * height + 0.2 * stain + 0.26 * grain + 0.2 * chip.facet;
	vec3 color = toned(brightness * (1.0 - 0.55 * crack), 0.1 * noise(bent, vec2(7.0), 9));
	return Texel(color, height - 0.07 * crack, 0.17, 0.82 + 0.15 * stain, 1.0);
}

Texel layered_rock(vec2 uv) {
	vec2 bent = warp(uv, 4.0, 0.012, 11);
	Cell bed = voronoi(bent, vec2(3.0, 11.0), 26.0, 12);
	Cell chip = voronoi(bent, vec2(10.0, 26.0), 18.0, 13);
	Cell flake = voronoi(bent, vec2(34.0, 56.0), 12.0, 14);
	float bands = fractal(bent, vec2(1.0, 12.0), 4, 15);
	float grain = fractal(uv, vec2(48.0), 3, 16);
	float crack = cracks(uv, bed, 0.06, 17);
	float height = 0.5 + 0.3 * bed.facet + 0.12 * chip.facet + 0.04 * flake.facet + 0.08 * bands;
	float brightness = 0.72 + 0.6 * height + 0.18 * bands + 0.2 * grain + 0.14 * chip.facet;
	vec3 color = toned(brightness * (1.0 - 0.5 * crack), 0.14 * noise(bent, vec2(2.0, 9.0), 18));
	return Texel(color, height + 0.012 * grain - 0.07 * crack, 0.11, 0.85 + 0.1 * bands, 1.0);
}

// Lays a rounded stone on the ground in some of the cells.
Texel scatter_stones(Texel ground, vec2 uv, float count, float share, float size, float mask,
		int seed) {
	Cell cell = voronoi(uv, vec2(count), 8.0, seed);
	if (cell.dice.z > share) {
		return ground;
	}
	float radius = size * (0.55 + 0.45 * cell.dice.w);
	float inside = min(1.0 - length(cell.offset) / radius, 2.2 * cell.edge - 0.08);
	float cover = smoothstep(0.0, 0.14, inside);
	float dome = sqrt(clamp(inside * (2.0 - inside), 0.0, 1.0));
	float shade = 0.6 + 0.9 * fract(cell.dice.x * 13.0);
	vec3 color = toned(shade * (0.65 + 0.5 * dome), 0.3 * fract(cell.dice.y * 11.0) - 0.12);
	color *= mix(0.5, 1.0, mask) * (1.0 + 0.2 * noise(uv, vec2(170.0), seed));
	// The ground is darker close to the stone.
	ground.color = mix(ground.color * (1.0 - 0.45 * smoothstep(-0.35, 0.0, inside)), color, cover);
	float height = 0.5 + 9.0 / count * radius * (dome + 0.4 * cell.facet);
	ground.height = mix(ground.height, height, cover);
	ground.roughness = mix(ground.roughness, 0.7, cover);
	ground.mask = mix(ground.mask, mask, cover);
	return ground;
}

Texel soil(vec2 uv) {
	float lumps = fractal(uv, vec2(7.0), 4, 21);
	float crumbs = fractal(uv, vec2(60.0), 3, 22);
	vec3 color = toned(1.0 + 0.3 * lumps + 0.3 * crumbs, 0.08 * noise(uv, vec2(4.0), 23));
	Texel ground = Texel(color, 0.45 + 0.22 * lumps + 0.05 * crumbs, 0.045, 0.95, 1.0);
	vec2 bent = warp(uv, 16.0, 0.008, 24);
	ground = scatter_stones(ground, bent, 52.0, 0.25, 0.4, 0.85, 25);
	return scatter_stones(ground, bent, 17.0, 0.12, 0.38, 0.6, 26);
}

Texel gravel(vec2 uv) {
	float grit = fractal(uv, vec2(70.0), 3, 31);
	Texel ground = Texel(toned(0.7 + 0.3 * grit, 0.1), 0.35 + 0.04 * grit, 0.04, 0.95, 1.0);
	vec2 bent = warp(uv, 12.0, 0.008, 32);
	ground = scatter_stones(ground, bent, 40.0, 0.85, 0.62, 1.0, 33);
	return scatter_stones(ground, bent, 15.0, 0.5, 0.56, 1.0, 34);
}

Texel grass(vec2 uv) {
	const float COUNT = 24.0;
	const int LAYERS = 9;
	float clumps = fractal(uv, vec2(6.0), 3, 41);
	float dryness = fractal(uv, vec2(4.0), 3, 42);
	float lean = 2.5 * noise(uv, vec2(5.0), 43);
	Texel top = Texel(toned(0.4, 0.3), 0.2, 0.009, 0.95, 1.0);
	for (int index = 0; index < 9 * LAYERS; index++) {
		vec2 cell = floor(uv * COUNT) + vec2(float(index % 3 - 1), float(index / 3 % 3 - 1));
		vec4 dice = random(cell, vec2(COUNT), 50 + index / 9);
		float angle = lean + 5.0 * dice.z;
		vec2 offset = uv * COUNT - cell - dice.xy;
		float along = dot(offset, vec2(cos(angle), sin(angle))) * 0.5 + 0.5;
		float across = dot(offset, vec2(-sin(angle), cos(angle))) + (dice.w - 0.5) * along * along;
		float width = 0.1 * (1.0 - along * along);
		float height = 0.25 + 0.45 * along + 0.25 * dice.w;
		if (along > 0.0 && along < 1.0 && abs(across) < width && height > top.height) {
			float straw = step(0.96, fract(dice.x * 23.0));
			top.color = toned(0.25 + 1.45 * height + 0.3 * straw, 0.4 * along - 0.15 + 0.5 * straw);
			top.height = height - 1.5 * abs(across);
			top.roughness = 0.8;
		}
	}
	top.color *= (1.0 + 0.22 * clumps) * (1.0 + dryness * vec3(0.3, 0.05, -0.1));
	top.height += 0.2 * clumps;
	return top;
}

Texel sand(vec2 uv) {
	vec2 bent = warp(uv, 3.0, 0.04, 61);
	float phase = TAU * (13.0 * bent.y + 4.0 * bent.x);
	float ripple = sin(phase + 0.5 * sin(phase)) * smoothstep(-0.7, 0.5, noise(uv, vec2(4.0), 62));
	float drift = fractal(uv, vec2(4.0), 3, 63);
	float grain = fractal(uv, vec2(128.0), 2, 64);
	vec3 color = toned(0.95 + 0.05 * ripple + 0.08 * drift + 0.2 * grain, 0.04 * drift);
	float height = 0.42 + 0.09 * ripple + 0.18 * drift + 0.018 * grain;
	return scatter_stones(Texel(color, height, 0.026, 0.92, 1.0), uv, 44.0, 0.035, 0.3, 0.8, 65);
}

Texel snow(vec2 uv) {
	float drift = fractal(warp(uv, 3.0, 0.04, 71), vec2(3.0, 6.0), 4, 72);
	float grain = noise(uv, vec2(200.0), 73);
	vec3 color = toned(0.92 + 0.04 * drift + 0.03 * grain, 0.02 * drift);
	return Texel(color, 0.55 + 0.28 * drift + 0.008 * grain, 0.035, 0.62 + 0.2 * grain, 1.0);
}

Texel ore(vec2 uv) {
	Texel texel = rock(uv);
	vec2 bent = warp(uv, 10.0, 0.014, 81);
	Cell nugget = voronoi(bent, vec2(19.0), 26.0, 82);
	Cell facet = voronoi(uv, vec2(52.0), 30.0, 83);
	float vein = 1.0 - 3.0 * abs(noise(bent, vec2(4.0), 84));
	float is_rich = step(nugget.dice.z, 0.3 + 0.6 * max(vein, 0.0));
	float inside = min(0.62 - length(nugget.offset), nugget.edge - 0.06) + 0.14 * facet.facet;
	texel.mask = is_rich * smoothstep(0.0, 0.05, inside);
	texel.color = mix(0.4 * texel.color, toned(0.8 + 0.55 * facet.dice.w, 0.0), texel.mask);
	texel.height += texel.mask * (0.02 + 0.13 * min(inside, 0.3) + 0.035 * facet.facet);
	texel.roughness = mix(texel.roughness, 0.3 + 0.15 * facet.dice.z, texel.mask);
	return texel;
}

Texel crystal(vec2 uv) {
	Cell face = voronoi(uv, vec2(6.0, 4.0), 45.0, 91);
	Cell shard = voronoi(uv + 0.1 * face.dice.zw, vec2(17.0, 9.0), 45.0, 92);
	float rim = 1.0 - smoothstep(0.0, 0.05, face.edge);
	float depth = 0.25 + 0.8 * face.dice.w * face.dice.w + 0.35 * shard.dice.z + 0.5 * face.facet;
	vec3 color = toned(max(depth, 0.12) + 0.6 * rim, 0.4 * face.dice.z - 0.25);
	return Texel(color, 0.6 + 0.35 * face.facet + 0.04 * shard.facet, 0.2, 0.16, 1.0);
}

Texel masonry(vec2 uv) {
	const vec2 COUNT = vec2(4.0, 8.0);
	vec2 bent = warp(uv, 14.0, 0.0035, 101);
	float course = floor(bent.y * COUNT.y);
	float stagger = 0.5 * course + 0.3 * random(vec2(0.0, course), COUNT, 102).x;
	vec2 place = bent * COUNT + vec2(stagger, 0.0);
	vec4 dice = random(floor(place), COUNT, 103);
	vec2 from_middle = fract(place) - 0.5;
	// The signed distance to a rounded rectangle, in units of one course's height.
	vec2 outside = abs(from_middle) * vec2(2.0, 1.0) - vec2(0.86, 0.36);
	float inside = 0.11 - length(max(outside, 0.0)) - min(max(outside.x, outside.y), 0.0);
	Cell chip = voronoi(bent + dice.xy, vec2(20.0), 18.0, 104);
	float grain = fractal(uv, vec2(48.0), 4, 105);
	float stain = fractal(uv, vec2(5.0), 4, 106);
	float is_block = smoothstep(0.0, 0.025, inside);
	float face = 0.3 + 0.1 * dice.z + 0.1 * chip.facet + dot(from_middle, dice.xy - 0.5) * 0.25;
	float height = 0.35 + smoothstep(0.0, 0.13, inside + 0.04 * chip.facet) * face + 0.025 * grain;
	float brightness = 0.7 + 0.6 * dice.w + 0.25 * grain + 0.25 * stain + 0.15 * chip.facet;
	vec3 block = toned(brightness, 0.24 * dice.x - 0.1);
	return Texel(mix(toned(0.36 + 0.15 * grain, 0.0), block, is_block), height, 0.04, 0.88, 1.0);
}

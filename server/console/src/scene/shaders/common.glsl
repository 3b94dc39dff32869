// Lengths are in voxels. An offset runs from the eye, along the world's axes, with Z up.

uniform sampler2D surfaces;  // The normal, and a column of the palette.
uniform sampler2D depths;    // Linear, as a share of the far plane, to stay exact kilometres away.
uniform sampler2D detail;
uniform sampler2D palette;

uniform mat3 eyeToWorld;
uniform vec4 lens;    // The slopes of the picture's right and top edges; the near and far planes.
uniform vec2 pixel;   // A pixel's size, as a share of the picture.
uniform vec3 eye;     // The eye's position, modulo the period of the detail.
uniform float sight;  // Beyond this there is only haze.
uniform bool isSubmerged;

struct Material {
  vec3 color;
  float relief;
  float glow;
  float gloss;
  float bedding;
};

Material materialOf(vec4 surface) {
  int id = int(surface.a * 255.0 + 0.5);
  // An instance is marked by a normal of half the length, and uses rows 2 and 3 of the palette.
  int row = length(surface.xyz - 0.5) < 0.375 ? 2 : 0;
  vec3 color = pow(texelFetch(palette, ivec2(id, row), 0).rgb, vec3(2.2));
  vec4 traits = texelFetch(palette, ivec2(id, row + 1), 0);
  return Material(color, traits.x, traits.y, traits.z, traits.w);
}

// The offset to the surface that a depth texture holds at a point of the picture. Where nothing was
// drawn, the offset ends on the far plane.
vec3 offsetIn(sampler2D source, vec2 point) {
  float depth = lens.w * textureLod(source, point, 0.0).r;
  return eyeToWorld * vec3((2.0 * point - 1.0) * lens.xy, -1.0) * depth;
}

// The offset to the terrain at a point of the picture.
vec3 offsetAt(vec2 point) {
  return offsetIn(depths, point);
}

// How wide a pixel is at a distance.
float footprintAt(float range) {
  return range * 2.0 * lens.y * pixel.y;
}

// The detail texture repeating every `period`, without what is finer than `footprint`.
vec4 detailAt(vec2 point, float period, float footprint) {
  return textureLod(detail, point / period, log2(max(footprint * 256.0 / period, 1.0)));
}

// From 0 to 1, spread evenly among neighbouring pixels.
float scatter(vec2 fragment) {
  return fract(52.9829189 * fract(dot(fragment, vec2(0.06711056, 0.00583715))));
}

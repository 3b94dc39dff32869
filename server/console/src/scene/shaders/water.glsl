// The look of water, from above and from within.

uniform sampler2D waters;  // The normal of the nearest surface, and how fast it runs.
uniform sampler2D waterDepths;

const vec3 kAbsorption = vec3(0.085, 0.026, 0.02);

vec3 throughWater(vec3 color, float range, float clarity) {
  vec3 deep = vec3(0.012, 0.11, 0.16) * (hasSky ? 1.0 : 0.45);
  return mix(deep, color, exp(-kAbsorption * range / clarity));
}

// The bright net that ripples throw on the bottom.
float causticsAt(vec3 offset) {
  vec3 point = eye + offset;
  vec2 plane = point.xy + 0.25 * point.z;
  float first = textureLod(detail, plane / 64.0, 2.5).a;
  float second = textureLod(detail, plane.yx / 32.0, 3.5).a;
  return exp(-28.0 * abs(first - second) - 0.012 * length(offset));
}

// Walks a mirrored ray through the picture, and returns the shore or the sky that it meets.
vec3 mirrored(vec3 start, vec3 ray) {
  float stride = 1.5 + 0.012 * length(start);
  vec3 place = start;
  for (int count = 0; count < 22; ++count) {
    place += ray * stride;
    stride *= 1.22;
    vec3 seen = place * eyeToWorld;
    vec2 point = 0.5 - 0.5 * seen.xy / (seen.z * lens.xy);
    if (seen.z > 0.0 || point != clamp(point, 0.0, 1.0)) {
      break;
    }
    vec3 offset = offsetAt(point);
    float range = length(offset);
    float behind = length(place) - range;
    if (behind > 0.0 && behind < 6.0 * stride && range < sight) {
      vec4 surface = textureLod(surfaces, point, 0.0);
      float sunlit = hasSky ? max(dot(2.0 * surface.xyz - 1.0, towardSun), 0.0) : 0.0;
      vec3 color = materialOf(surface).color * (0.7 * fromAbove + 1.3 * kSunColor * sunlit);
      return throughAir(color, offset / range, range);
    }
  }
  return skyToward(ray);
}

// Lays the water's surface, `range` away, over the colour of what lies `depth` beyond it.
// Running water is rougher, and streaked with foam.
vec3 waterSurface(vec3 beyond, vec3 ray, float range, float depth, vec4 surface) {
  vec3 calmNormal = (255.0 * surface.xyz - 128.0) / 127.0;
  float speed = surface.a;
  vec3 offset = ray * range;
  vec2 point = eye.xy + offset.xy;
  float footprint = 1.5 * footprintAt(range);
  vec4 ripples = detailAt(point, 32.0, footprint + 0.3) + detailAt(point.yx, 128.0, footprint + 1.0);
  vec3 normal = normalize(calmNormal + vec3((0.06 + 0.4 * speed) * (1.0 - ripples.rg), 0.0));
  float fresnel = 0.04 + 0.96 * pow(1.0 - abs(dot(normal, ray)), 4.0);
  if (isSubmerged) {
    return mix(beyond, throughWater(vec3(0.0), 1e3, 1.0), min(3.0 * fresnel, 1.0));
  }
  vec3 bounce = reflect(ray, normal);
  bounce.z = abs(bounce.z);
  float shallows = depth * abs(dot(ray, calmNormal));
  vec3 color = throughWater(beyond, depth + 2.0 * shallows, 0.8);
  color = mix(color, min(mirrored(offset, bounce), 4.0), 0.85 * fresnel * smoothstep(0.0, 0.6, shallows));
  float foam = 1.0 - smoothstep(0.0, 0.3, abs(shallows - 0.2 + 0.9 * (ripples.a - 1.0)));
  foam = max(foam, min(3.0 * speed, 1.0) * smoothstep(1.0, 1.25, ripples.a));
  return mix(color, 1.6 * fromAbove.ggg, 0.3 * foam);
}

varying vec2 screen;

vec3 sceneColor(vec3 offset) {
  vec3 ray = normalize(offset);
  float range = min(length(offset), sight);
  vec3 color = range < sight ? rockColor(screen, offset) : skyToward(ray);
  float toWater = length(offsetIn(waterDepths, screen));
  bool crossesWater = toWater < range;
  if (isSubmerged != crossesWater) {
    color *= 0.85 + 0.8 * causticsAt(offset);
  }
  if (crossesWater) {
    color = waterSurface(color, ray, toWater, range - toWater, textureLod(waters, screen, 0.0));
    range = toWater;
  }
  if (isSubmerged) {
    float edge = smoothstep(0.7, 1.0, range / sight);
    return throughWater(color, range + 2000.0 * edge * edge, 2.2);
  }
  return throughAir(color, ray, range) * mix(0.08, 1.0, daylightAt(ray * range));
}

// A film-like curve, then sRGB.
vec3 toDisplay(vec3 color) {
  color = color * (2.51 * color + 0.12) / (color * (2.43 * color + 0.95) + 0.24);
  return pow(clamp(color, 0.0, 1.0), vec3(1.0 / 2.2));
}

void main() {
  vec3 offset = offsetAt(screen);
  vec3 color = sceneColor(offset) + 0.16 * glowAt(screen, 0.012) + 0.22 * glowAt(screen, 0.045);
  color = toDisplay(color * (1.0 - 0.5 * dot(screen - 0.5, screen - 0.5)));
  gl_FragColor = vec4(color + (scatter(gl_FragCoord.xy) - 0.5) / 255.0, 1.0);
  // Convert the linear depth to the usual perspective depth, which the marks are tested against.
  float depth = lens.w * textureLod(depths, screen, 0.0).r;
  gl_FragDepth = (1.0 - lens.z / depth) * lens.w / (lens.w - lens.z);
}

// What lies behind the terrain, and the air in between.

uniform vec3 haze;
uniform bool hasSky;
uniform vec3 towardSun;
uniform float bottomHeight;  // The height of the stratum's bottom, relative to the eye.

const vec3 kSunColor = vec3(1.0, 0.84, 0.62);
const vec3 kZenith = vec3(0.07, 0.2, 0.55);

// The colour that distant rock takes, and that the sky has where there is no cloud.
vec3 hazeToward(vec3 ray) {
  if (!hasSky) {
    return haze * (1.0 + 0.7 * ray.z * (1.0 - 0.4 * abs(ray.z)));
  }
  float sunward = max(dot(ray, towardSun), 0.0);
  vec3 color = mix(kZenith, haze, exp(-4.5 * max(ray.z, 0.0)));
  return color + kSunColor * (0.3 * pow(sunward, 5.0) + 0.6 * pow(sunward, 90.0));
}

vec3 skyToward(vec3 ray) {
  vec3 color = hazeToward(ray);
  if (!hasSky || ray.z <= 0.0) {
    return color;
  }
  color += kSunColor * 30.0 * smoothstep(0.9995, 0.9998, dot(ray, towardSun));
  vec2 point = ray.xy / (ray.z + 0.16);
  float cloud = 0.8 * detailAt(point, 7.0, 0.0).a + 0.2 * detailAt(point, 1.6, 0.0).a;
  float nearerSun = detailAt(point + 0.1 * towardSun.xy, 7.0, 0.06).a;
  vec3 lit = mix(vec3(1.25, 1.17, 1.08), vec3(0.62, 0.67, 0.8), smoothstep(0.48, 0.78, nearerSun));
  return mix(color, lit, 0.92 * smoothstep(0.51, 0.68, cloud) * smoothstep(0.02, 0.2, ray.z));
}

// How much daylight reaches a point: none under the open stratum's floor.
float daylightAt(vec3 offset) {
  return hasSky ? smoothstep(-24.0, 12.0, offset.z - bottomHeight) : 1.0;
}

// Fades a colour with distance. At `sight` it equals the background, which hides where tiles end.
vec3 throughAir(vec3 color, vec3 ray, float range) {
  float share = range / sight;
  float mist = 1.0 - exp(hasSky ? -0.75 * pow(share, 1.5) : -2.5 * pow(share, 1.6));
  color = mix(color, hazeToward(ray), mist);
  return share > 0.7 ? mix(color, skyToward(ray), smoothstep(0.7, 1.0, share)) : color;
}

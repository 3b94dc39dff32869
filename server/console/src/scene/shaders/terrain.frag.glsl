varying float depth;
varying vec3 offset;
varying vec3 outward;
flat varying vec4 candidates;
varying vec4 shares;

// A material's score at this pixel: its weight, varied by noise that differs for each material.
float claimOf(int slot) {
  vec3 point = eye + offset + candidates[slot] * 7.3;
  float footprint = footprintAt(length(offset));
  float noise = detailAt(point.xy + point.z * vec2(0.5, 0.25), 16.0, footprint).a +
                detailAt(point.yz + point.x * vec2(-0.25, 0.5), 16.0, footprint).a;
  return shares[slot] * exp2(1.5 * noise);
}

void main() {
  float id = candidates.x;
  if (candidates.y != id) {
    float strongest = 0.0;
    for (int slot = 0; slot < 4; slot++) {
      float claim = shares[slot] > 0.0 ? claimOf(slot) : 0.0;
      id = claim > strongest ? candidates[slot] : id;
      strongest = max(claim, strongest);
    }
  }
  gl_FragColor = vec4(0.5 + 0.5 * normalize(outward), id / 255.0);
  gl_FragDepth = depth / lens.w;
}

uniform float presence;  // The share of the piece's pixels to draw, as this pass cannot blend.

varying float depth;
varying vec3 outward;
flat varying float column;

void main() {
  if (scatter(gl_FragCoord.xy) >= presence) {
    discard;
  }
  gl_FragColor = vec4(0.5 + 0.5 * normalize(outward), column / 255.0);
  gl_FragDepth = depth / lens.w;
}

// Writes the normal on the side of the eye, and how fast the water runs as a share of 4 m/s.

varying float depth;
varying vec3 offset;
varying vec2 current;

void main() {
  vec3 normal = normalize(cross(dFdx(offset), dFdy(offset)));
  // From the air, an underside is the rim that runs on into the shore.
  if (gl_FrontFacing == isSubmerged) {
    discard;
  }
  gl_FragColor = vec4((127.0 * normal + 128.0) / 255.0, length(current) / 4.0);
  gl_FragDepth = depth / lens.w;
}

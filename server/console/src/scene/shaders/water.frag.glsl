// Writes the normal on the side of the eye, and how fast the water runs as a share of 4 m/s.

varying float depth;
varying vec3 offset;
varying vec2 current;

void main() {
  vec3 normal = normalize(cross(dFdx(offset), dFdy(offset)));
  // Discard back faces from the air, where they are the rim of the mesh that extends into the
  // shore, and front faces from under water.
  if (gl_FrontFacing == isSubmerged) {
    discard;
  }
  gl_FragColor = vec4((127.0 * normal + 128.0) / 255.0, length(current) / 4.0);
  gl_FragDepth = depth / lens.w;
}

attribute vec4 direction;
attribute vec4 materials;
attribute vec4 weights;

varying float depth;
varying vec3 offset;
varying vec3 outward;
flat varying vec4 candidates;
varying vec4 shares;

void main() {
  vec4 seen = modelViewMatrix * vec4(position, 1.0);
  depth = -seen.z;
  offset = seen.xyz * mat3(viewMatrix);
  outward = direction.xyz;
  candidates = materials;
  shares = weights;
  gl_Position = projectionMatrix * seen;
}

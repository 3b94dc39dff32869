attribute vec2 flow;

varying float depth;
varying vec3 offset;
varying vec2 current;

void main() {
  vec4 seen = modelViewMatrix * vec4(position, 1.0);
  depth = -seen.z;
  offset = seen.xyz * mat3(viewMatrix);
  current = flow;
  gl_Position = projectionMatrix * seen;
}

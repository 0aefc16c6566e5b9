// The plane of a back face of solid glass: its outward normal, and its distance along that.
#include "renderer/raster/shaders/material.glsl"

layout(location = 0) out vec4 plane;

void main() {
  vec3 normal = normalize(v_normal);
  plane = vec4(normal, dot(normal, v_position));
}

// What surface.vert hands to each fragment shader. The linker drops what a variant does not read.
// Define VARYING as `out` or `in` first.
#include "renderer/raster/shaders/bindings.h"

layout(std140, binding = BLOCK_GEOMETRY) uniform Geometry {
  mat4 clip_from_view;
  vec3 depth_axis;   // With depth_limits, a DepthLimits.
  float wire_width;  // In samples, on each side of an edge.
  vec2 depth_limits;
};

// In the view's frame.
VARYING vec3 v_position;
VARYING vec3 v_normal;
VARYING vec4 v_tangent;
VARYING vec2 v_uv0;
VARYING vec2 v_uv1;
VARYING vec4 v_color;
flat VARYING vec4 v_base_color;
flat VARYING vec4 v_finish;
flat VARYING vec3 v_emissive;
flat VARYING float v_cutoff;
flat VARYING vec2 v_strengths;
flat VARYING uint v_surface;
flat VARYING vec3 v_depth_axis;
flat VARYING vec2 v_depth_limits;
flat VARYING mat3x4 v_rows;

// Normals take the matrix of cofactors, which a mirror turns inside out.
vec3 NormalInView(mat3 rows, vec3 normal) {
  mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
  vec3 turned = normal * cofactors;
  return turned *
         ((dot(rows[0], cofactors[0]) < 0 ? -1 : 1) * inversesqrt(max(dot(turned, turned), 1e-37)));
}

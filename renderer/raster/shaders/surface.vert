#define VARYING out
#include "renderer/raster/shaders/varyings.glsl"

// Vertex, in scene/mesh.h.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv0;
layout(location = 4) in vec2 uv1;
layout(location = 5) in vec4 color;
// Instance, in instance.h.
layout(location = 6) in mat3x4 rows;
layout(location = 9) in vec4 base_color;
layout(location = 10) in vec4 finish;
layout(location = 11) in vec4 emissive;
layout(location = 12) in vec4 mapping;
layout(location = 13) in uint surface;

// Surfaces that are drawn twice compare their depths.
invariant gl_Position;

void main() {
  v_position = vec4(position, 1) * rows;
  gl_Position = clip_from_view * vec4(v_position, 1);

  mat3 linear = mat3(rows);
  float handedness = determinant(linear) < 0 ? -1 : 1;
  v_normal = NormalInView(linear, normal);
  v_tangent = vec4(normalize(tangent.xyz * linear), tangent.w * handedness);
  v_uv0 = uv0 * mapping.xy;
  v_uv1 = uv1 * mapping.xy;
#if BASE_COLOR_UV == PROJECTED_UVS
  v_uv0 = position.xy;
  v_uv1 = position.zz;
#endif
  v_color = color;

  v_base_color = base_color;
  v_finish = finish;
  v_emissive = emissive.rgb;
  v_cutoff = emissive.a;
  v_strengths = mapping.zw;
  v_rows = rows;
  v_surface = surface;
  v_depth_axis = depth_axis;
  v_depth_limits = depth_limits;
}

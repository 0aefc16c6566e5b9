// What surface.vert hands to each fragment shader. The linker drops what a variant does not read.
// Define VARYING as `out` or `in` first.
#include "renderer/raster/shaders/bindings.h"

layout(std140, binding = BLOCK_GEOMETRY) uniform Geometry {
  mat4 clip_from_view;
  vec3 depth_axis;     // With depth_limits, a DepthLimits.
  float blend_cutoff;  // The least cutoff of a translucent surface.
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

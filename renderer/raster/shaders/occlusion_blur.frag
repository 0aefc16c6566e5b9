#define VARYING_BLOCK in
#include "renderer/raster/shaders/occlusion_mean.glsl"

layout(location = 0) out vec4 point_and_share;

void main() {
  vec2 at = floor(gl_FragCoord.xy) * 2;
  vec3 p = texelFetch(coarse, ivec2(gl_FragCoord.xy)).xyz;
  vec3 n = UnpackNormal(texelFetch(screen, OnScreen((at + 0.5))));
  point_and_share = vec4(p, MeanOcclusion(at, SIDE, p, n));
}

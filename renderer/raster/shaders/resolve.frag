#include "renderer/raster/shaders/display.glsl"
#include "renderer/raster/shaders/gbuffer.glsl"

layout(binding = UNIT_GBUFFER) uniform usampler2D gbuffer;

uint KeyAt(ivec2 pixel) {
  return texelFetch(gbuffer, clamp(pixel, ivec2(0), textureSize(gbuffer, 0) - 1), 0).w;
}

// Whether the material changes or the surface bends. 1/z is linear across a plane. Detail inside
// a texture is no edge: it is filtered already.
bool IsEdge(ivec2 pixel) {
  uint own = KeyAt(pixel);
  uvec4 around = uvec4(KeyAt(pixel - ivec2(1, 0)), KeyAt(pixel - ivec2(0, 1)),
                       KeyAt(pixel + ivec2(1, 0)), KeyAt(pixel + ivec2(0, 1)));
  uvec4 tags = (around ^ own) & kTagBits;
  float inverse_depth = uintBitsToFloat(own & ~kTagBits);
  vec4 others = uintBitsToFloat(around & ~kTagBits);
  vec2 bend = abs(others.xy + others.zw - 2 * inverse_depth);
  return (tags.x | tags.y | tags.z | tags.w) != 0u || max(bend.x, bend.y) > crease * inverse_depth;
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 sum = vec4(0);
  for (int i = 0; i < SUPERSAMPLING * SUPERSAMPLING; ++i) {
    sum +=
        texelFetch(samples, pixel * SUPERSAMPLING + ivec2(i % SUPERSAMPLING, i / SUPERSAMPLING), 0);
  }
  Display(sum / (SUPERSAMPLING * SUPERSAMPLING));
#if FIND_EDGES
  gl_FragDepth = IsEdge(pixel) ? 0 : 1;
#endif
}

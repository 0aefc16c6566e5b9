#include "renderer/raster/shaders/display.glsl"
#include "renderer/raster/shaders/gains.glsl"
#include "renderer/raster/shaders/gbuffer.glsl"

layout(binding = UNIT_GBUFFER) uniform usampler2DRect gbuffer;

// 1/z, which is linear across a plane, with a step wherever the material changes.
float KeyAt(ivec2 pixel) {
  uint word = texelFetch(gbuffer, pixel).w;
  return (uintBitsToFloat(word & ~kTagBits) + 1e-20) * (1 + float(int(word & kTagBits)) / 32);
}

// Whether the keys bend in or beside this pixel's 2 by 2 quad. Detail inside a texture is no edge:
// it is filtered already. Each pixel reads its own key and the one diagonally outward; derivatives
// bring it what the other three found, which costs less than reading.
bool NearEdge(ivec2 pixel) {
  ivec2 last = textureSize(gbuffer) - 1;
  // On the image's border there is nothing outward.
  ivec2 outward = ((pixel & 1) * 2 - 1) * clamp(min(pixel, last - pixel), 0, 1);
  pixel = min(pixel, last);
  float own = KeyAt(pixel);
  float bend =
      KeyAt(pixel + outward) - own - dot(vec2(outward), vec2(dFdxFine(own), dFdyFine(own)));
  float crease = ORTHOGRAPHIC != 0 ? max(v_crease * own, 1e-4) : v_crease;
  float edge = abs(bend) > crease * own ? 1 : 0;
  edge += abs(dFdxFine(edge));
  return edge + abs(dFdyFine(edge)) > 0;
}

// The mean of a pixel's samples, with a slight lean toward the darker: see Blend in
// smooth_edges.frag. Coverage against the background counts evenly.
vec4 Filtered(ivec2 pixel) {
#if SUPERSAMPLING == 1
  return texelFetch(samples, pixel);
#else
  const int kCount = SUPERSAMPLING * SUPERSAMPLING;
  vec4 lights[kCount];
  vec4 sum = vec4(0);
  for (int i = 0; i < kCount; ++i) {
    lights[i] =
        texelFetch(samples, pixel * SUPERSAMPLING + ivec2(i % SUPERSAMPLING, i / SUPERSAMPLING));
    sum += lights[i];
  }
  float typical = Luminance(sum.rgb) / max(sum.a, 1e-6) + 1e-20;
  vec4 leaning = vec4(0);
  for (int i = 0; i < kCount; ++i) {
    leaning += lights[i] / (4 + min(Luminance(lights[i].rgb) / typical, 2));
  }
  return vec4(leaning.rgb / max(leaning.a, 1e-20), 1) * (sum.a / kCount);
#endif
}

void main() {
  ivec2 pixel = ivec2(v_pixel);
  vec4 light = Filtered(pixel);
#if GAINS
  vec4 gain = GainAt(v_pixel * SUPERSAMPLING);
  light.rgb = light.rgb * gain.a + gain.rgb * light.a;
#endif
  Display(light);
#if FIND_EDGES
  gl_FragDepth = NearEdge(pixel) ? 1 : 0;
#endif
}

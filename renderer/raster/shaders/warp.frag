// Reads one face of a curved lens at the place that each pixel's ray meets it.
#include "renderer/raster/shaders/display.glsl"

layout(binding = UNIT_WARP) uniform sampler2DRect places;

void main() {
  vec2 place = texelFetch(places, ivec2(v_pixel)).xy;
  Display(place.x < 0 ? vec4(0, 0, 0, 1) : texture(samples, place));
}

// Where the engine binds what its shaders read. Both C++ and GLSL include this file.
#pragma once

// Uniform blocks.
#define BLOCK_GEOMETRY 0
#define BLOCK_LIGHTING 1
#define BLOCK_RESOLVE 2
#define BLOCK_COUNT 3

// Texture units. The first five follow TextureSlot.
#define UNIT_BASE_COLOR 0
#define UNIT_METALLIC_ROUGHNESS 1
#define UNIT_NORMAL 2
#define UNIT_OCCLUSION 3
#define UNIT_EMISSIVE 4
#define UNIT_GBUFFER 5
#define UNIT_EMISSION 6
#define UNIT_ALBEDO_TABLE 7
#define UNIT_PREFILTERED 8
#define UNIT_SKY 9
#define UNIT_LAMP_SHADOWS 10
#define UNIT_CASCADES 11
#define UNIT_RADIANCE 12
#define UNIT_BLEND_LAYERS 13
#define UNIT_BLEND_SUM 14
#define UNIT_BLEND_CLEAR 15
#define UNIT_WARP 16

// How a light's shadow is stored.
#define SHADOW_NONE 0
#define SHADOW_SPOT 1
#define SHADOW_CUBE 2
#define SHADOW_CASCADES 3

// Lights that one pass shades, and shadow maps for each.
#define MAX_LIGHTS 8
#define MAX_MAPS 12
// The near plane of a lamp's shadow map, in metres.
#define LAMP_NEAR 0.001
// Each cascade reaches this many times as far as the one before.
#define CASCADE_RATIO 3.0
// A cascade's depth spans this many times its width.
#define CASCADE_DEPTH 4.0
// Blended surfaces, from the front, whose order is exact in each pixel.
#define BLEND_LAYERS 8

// Where the engine binds what its shaders read. Both C++ and GLSL include this file.
#pragma once

// Uniform blocks.
#define BLOCK_GEOMETRY 0
#define BLOCK_LIGHTING 1
#define BLOCK_RESOLVE 2
#define BLOCK_MATERIAL 3
#define BLOCK_COUNT 4

// Texture units. The first are those of TextureSlot.
#define UNIT_BASE_COLOR 0
#define UNIT_METALLIC_ROUGHNESS 1
#define UNIT_NORMAL 2
#define UNIT_OCCLUSION 3
#define UNIT_EMISSIVE 4
#define UNIT_SPECULAR 5
#define UNIT_SPECULAR_COLOR 6
#define UNIT_TRANSMISSION 7
#define UNIT_COAT 8
#define UNIT_COAT_ROUGHNESS 9
#define UNIT_COAT_NORMAL 10
#define UNIT_SHEEN_COLOR 11
#define UNIT_SHEEN_ROUGHNESS 12
#define UNIT_ANISOTROPY 13
#define UNIT_IRIDESCENCE 14
#define UNIT_FILM_THICKNESS 15
#define MATERIAL_UNITS 16
#define UNIT_GBUFFER 16
#define UNIT_EMISSION 17
#define UNIT_ALBEDO_TABLE 18
#define UNIT_PREFILTERED 19
#define UNIT_SKY 20
#define UNIT_LAMP_SHADOWS 21
#define UNIT_CASCADES 22
#define UNIT_RADIANCE 23
#define UNIT_BLEND_LAYERS 24
#define UNIT_BLEND_SUM 25
#define UNIT_BLEND_CLEAR 26
#define UNIT_WARP 27
#define UNIT_BEHIND 28
#define UNIT_EXITS 29

#define LIGHT_DIRECTIONAL 0
#define LIGHT_POINT 1
#define LIGHT_FLAT 2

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

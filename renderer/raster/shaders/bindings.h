// Where the engine binds what its shaders read. Both C++ and GLSL include this file.
#pragma once

// Uniform blocks.
#define BLOCK_GEOMETRY 0
#define BLOCK_SURROUNDINGS 1
#define BLOCK_LIGHTS 2
#define BLOCK_DISPLAY 3
#define BLOCK_MATERIAL 4
#define BLOCK_SCREEN 5
#define BLOCK_COUNT 6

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
#define UNIT_SCREEN 30
#define UNIT_SCREEN_EFFECT 31
#define UNIT_GAINS 32
#define UNIT_LAMP_TINTS 33
#define UNIT_CASCADE_TINTS 34
#define UNIT_PROFILES 35
#define UNIT_LIGHT_TABLE 36
#define UNIT_TILE_LIGHTS 37
#define UNIT_POINTS 38
#define UNIT_SENDERS 39
#define UNIT_COUNT 40

// The functions in pixel/ that can be run for each pixel of an image.
#define PIXEL_SHADERS(X) \
  X(ListTileLights)      \
  X(LightPixel)          \
  X(AddLight)            \
  X(PickSample)          \
  X(FindPoint)           \
  X(FindSender)          \
  X(FindOcclusion)       \
  X(ShadeSources)        \
  X(BlurOcclusion)       \
  X(FindGain)            \
  X(ApplyGain)           \
  X(CompositeLayers)     \
  X(ResolvePixel)        \
  X(WarpPixel)

// Integers that choose what those do. A GL program has them as constants. LISTED lights come from
// tiled lists, and the FIRST_GROUP of lights brings the environment, ambient light and emission.
#define SWITCHES(X)  \
  X(ORTHOGRAPHIC)    \
  X(CURVED_LENS)     \
  X(SUPERSAMPLING)   \
  X(LISTED)          \
  X(FIRST_GROUP)     \
  X(ENVIRONMENT_MAP) \
  X(SKY_MAP)         \
  X(SKY_ONLY)        \
  X(EMISSION)        \
  X(OCCLUDED)        \
  X(REFLECTS)        \
  X(CELL_SIDE)       \
  X(BLUR_START)      \
  X(GAINS)           \
  X(FIND_EDGES)      \
  X(TONE_MAP)        \
  X(COLOR)           \
  X(RADIANCE)

// As kProjectedUvs.
#define PROJECTED_UVS 2

// A light's outline. The flat ones come last.
#define SHAPE_NONE 0
#define SHAPE_BALL 1
#define SHAPE_DISK 2
#define SHAPE_RECT 3
#define SHAPE_TRIANGLE 4

// The traits of a light that a program is specialised to.
#define LIGHT_DIRECTIONAL 1
#define LIGHT_RANGED 2
#define LIGHT_PROFILED 4
#define LIGHT_SMOOTH 8    // Its shadow is filtered over 3 by 3 texels.
#define LIGHT_SOFT 16     // Its shadow has a penumbra.
#define LIGHT_FOCUSED 32  // It has finer maps about the camera.
#define LIGHT_TINTED 64   // It shines through something transparent.

// As Shading.
#define SHADING_PHONG 1
#define SHADING_GOURAUD 2
#define SHADING_FLAT 3
#define SHADING_WIREFRAME 4

// How a light's shadow is stored.
#define SHADOW_NONE 0
#define SHADOW_SPOT 1
#define SHADOW_CUBE 2
#define SHADOW_CASCADES 3

// Lights that one pass shades, and shadow maps for each.
#define MAX_LIGHTS 8
#define MAX_MAPS 12
// Where a lamp's finer maps start.
#define FIRST_FOCUS 6
// Lights that one pass shades from lists, and the side of the tile that each list is for.
#define MAX_LISTED_LIGHTS 128
#define TILE_SIDE 16
// What follows a light's maps in its details; lighting_block.glsl says what each holds.
#define DETAIL_ORIGIN 12
#define DETAIL_EDGE_U 13
#define DETAIL_EDGE_V 14
#define DETAIL_FOCUS 15
#define DETAIL_PHONG 16
#define DETAILS 19
// Its details, and then its Light.
#define LIGHT_ROW (DETAILS + 5)
// The near plane of a lamp's shadow map, in metres.
#define LAMP_NEAR 0.001
// Each cascade reaches this many times as far as the one before.
#define CASCADE_RATIO 3.0
#define LOG2_CASCADE_RATIO 1.5849625
// The share of a cascade's range, by logarithm, in which the one before it fades out.
#define CASCADE_OVERLAP 0.2
// A cascade's depth spans this many times its width, nearly all of it toward the light.
#define CASCADE_DEPTH 64.0
// Blended surfaces, from the front, whose order is exact in each pixel.
#define BLEND_LAYERS 8

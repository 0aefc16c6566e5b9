// All of PIXEL_SHADERS. Each is given the centre of its pixel, and calls Write or WriteColor.
#pragma once

// They shade only what the G-buffer can hold.
#define LAYERED 0
#define GLASS 0
#define TRANSLUCENT 0
#define SHADOWED 1

#include "renderer/raster/pixel/composite.glsl"
#include "renderer/raster/pixel/deferred.glsl"
#include "renderer/raster/pixel/effects.glsl"
#include "renderer/raster/pixel/resolve.glsl"
#include "renderer/raster/pixel/source_shadows.glsl"
#include "renderer/raster/pixel/tile_lights.glsl"
#include "renderer/raster/pixel/warp.glsl"

// The layout of an environment that is blurred in advance for each roughness (Karis 2013).
//
// The levels are octahedral squares stacked down the left of one image. The outermost texel
// centres lie on the octahedron's seams, so bilinear reads need no border. Level 0 is a mirror's
// view. After the level for a roughness of 1 comes the irradiance, divided by pi.
#pragma once

#include "renderer/shading/directions.h"

SHADING_BEGIN

SHADING_CONST float kLastLevel = 7.0f;
SHADING_CONST float kIrradianceLevel = 8.0f;
SHADING_CONST float kPrefilteredWidth = 512.0f;
SHADING_CONST float kPrefilteredHeight = 1344.0f;

// Levels lie closer together at low roughness, where blur changes fastest.
SHADING_FN float LevelFromRoughness(float r) { return kLastLevel * r * (2.0f - r); }
SHADING_FN float RoughnessFromLevel(float level) { return 1.0f - sqrt(1.0f - level / kLastLevel); }

// For a whole level: 512, 256, 128, then 64, and 128 for irradiance.
SHADING_FN float LevelSide(float level) {
  return max(max(512.0f - 256.0f * level, 384.0f - 128.0f * level),
             max(64.0f, 64.0f * level - 384.0f));
}

// The sum of the sides of the levels above.
SHADING_FN float LevelTop(float level) {
  return min(min(512.0f * level, 256.0f + 256.0f * level), 704.0f + 64.0f * level);
}

// Where an octahedral point of a whole level lies, in texels from the image's corner.
SHADING_FN vec2 PrefilteredPoint(vec2 octahedral, float level) {
  float half_side = 0.5f * LevelSide(level);
  return octahedral * (half_side - 0.5f) + vec2(half_side, half_side + LevelTop(level));
}

SHADING_END

// The layout of an environment that is blurred in advance for each roughness (Karis 2013).
//
// The levels are octahedral squares stacked down the left of one image. The outermost texel
// centres lie on the octahedron's seams, so bilinear reads need no border. Level 0 is a mirror's
// view. The last level, for a roughness of 1, is also the irradiance divided by pi, because GGX
// is then uniform and only the cosine remains.
#pragma once

#include "renderer/shading/directions.h"

SHADING_BEGIN

SHADING_CONST float kLastLevel = 7.0f;
SHADING_CONST float kPrefilteredWidth = 512.0f;
SHADING_CONST float kPrefilteredHeight = 1120.0f;

// Levels lie closer together at low roughness, where blur changes fastest.
SHADING_FN float LevelFromRoughness(float r) { return kLastLevel * r * (2.0f - r); }
SHADING_FN float RoughnessFromLevel(float level) { return 1.0f - sqrt(1.0f - level / kLastLevel); }

// For a whole level: 512, 256, 128, 64, 64, 32, 32, 32.
SHADING_FN float LevelSide(float level) {
  if (level < 2.5f) return level < 0.5f ? 512.0f : 384.0f - 128.0f * level;
  return level < 4.5f ? 64.0f : 32.0f;
}

// The sum of the sides of the levels above.
SHADING_FN float LevelTop(float level) {
  return min(min(min(512.0f * level, 256.0f + 256.0f * level), 704.0f + 64.0f * level),
             864.0f + 32.0f * level);
}

// Texture coordinates of an octahedral point in a whole level.
SHADING_FN vec2 PrefilteredUv(vec2 octahedral, float level) {
  vec2 texel = (octahedral * 0.5f + 0.5f) * (LevelSide(level) - 1.0f) + 0.5f;
  return vec2(texel.x / kPrefilteredWidth, (texel.y + LevelTop(level)) / kPrefilteredHeight);
}

SHADING_END

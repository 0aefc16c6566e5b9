// Reads textures as OpenGL does. Results are linear RGBA.
#pragma once

#include "renderer/scene/material.h"
#include "renderer/shading/portable.h"

namespace farlight::rays {

/// Bilinear, in one mip level. @pre There is a texture.
shading::vec4 ReadTexture(const TextureUse& use, shading::vec2 uv, int level = 0);

/// The mean over a patch that covers `area` of the unit square.
shading::vec4 ReadTextureOver(const TextureUse& use, shading::vec2 uv, float area);

/// One texel, chosen by two uniform numbers so that its mean is the bilinear value.
shading::vec4 PickTexel(const TextureUse& use, shading::vec2 uv, shading::vec2 random);

/// The coordinates kProjectedUvs of a point of a mesh.
[[gnu::cold]] shading::vec2 ProjectedUv(const Material& material, shading::vec3 point);

}  // namespace farlight::rays

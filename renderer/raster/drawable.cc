#include "renderer/raster/drawable.h"

#include "renderer/core/digest.h"
#include "renderer/shading/brdf.h"

namespace farlight::raster {
namespace {

// gbuffer.glsl has five bits for them.
constexpr uint64_t kEdgeTags = 32;

Style StyleOf(const Surface& surface, Features features) {
  uint64_t key = Hash(surface.mesh->key, features);
  for (int slot = 0; slot < kTextureSlots; ++slot) {
    const TextureUse& use = surface.material.textures[slot];
    if (features.textures[slot] != 0)
      key = Hash(key, use.texture->key, use.sampling, use.transform);
  }
  if (features.textures[kBaseColor] == 1 + kProjectedUvs)
    key = Hash(key, surface.material.projector);
  if (features.layered) key = Hash(key, surface.material.layer_factors());
  return {features, key};
}

Features ShadedFeatures(const Surface& surface) {
  const Material& material = surface.material;
  Features features{
      .vertex_colors = surface.mesh->has_colors,
      .unlit = material.unlit != 0,
      .cutout = material.alpha_mode == AlphaMode::kMask,
      .translucent = material.alpha_mode == AlphaMode::kBlend,
      .glass = material.glass(),
      .solid = surface.solid_glass(),
      .frosted = material.glass() && shading::AlphaOf(material.roughness) > shading::kMinAlpha,
      .layered = material.glass() || material.layered(),
      .brushed = material.extended.anisotropy > 0,
      .shadowed = surface.receives_shadows};
  for (int slot = 0; slot < (features.unlit ? kBaseColor + 1 : kTextureSlots); ++slot) {
    const TextureUse& use = material.textures[slot];
    if (!use.texture) continue;
    features.textures[slot] = 1 + use.sampling.uv_set;
    features.mapped |= use.transform != kUnmoved;
  }
  const TextureUse& normal = material.textures[kNormal];
  const TextureUse& finish = material.textures[kMetallicRoughness];
  features.paired = !features.unlit && normal.texture && finish.texture &&
                    normal.texture->size == finish.texture->size &&
                    normal.sampling == finish.sampling && !features.mapped;
  return features;
}

// Four times the volume over the area (Cauchy), from a level with few triangles.
float MeanChord(const Surface& surface) {
  constexpr uint32_t kCorners = 6000;
  const LodChain<Position>& chain = surface.mesh->welded;
  const Lod& lod = *std::find_if(chain.lods.begin(), chain.lods.end() - 1,
                                 [](const Lod& each) { return each.index_count <= kCorners; });
  double volume = 0;
  double area = 0;
  for (uint32_t i = lod.first_index; i < lod.first_index + lod.index_count; i += 3) {
    const auto at = [&](uint32_t k) -> Eigen::Vector3d {
      return surface.node_from_mesh.linear() *
             Eigen::Vector3f(chain.vertices[lod.base_vertex + chain.indices[i + k]].data())
                 .cast<double>();
    };
    const Eigen::Vector3d normal = (at(1) - at(0)).cross(at(2) - at(0));
    volume += normal.dot(at(0)) / 6;
    area += normal.norm() / 2;
  }
  return area > 0 ? static_cast<float>(4 * std::abs(volume) / area) : 0;
}

SurfaceStyles StylesOf(const Surface& surface, uint32_t number) {
  const Material& m = surface.material;
  const Features shaded = ShadedFeatures(surface);
  // Leaves and fringes are often marked as blended, and a tint would cost more than it shows.
  const TextureUse& paint = m.textures[kBaseColor];
  const bool cut_out =
      m.opacity == 1 && !shaded.vertex_colors && !(paint.texture && paint.texture->translucent);
  const bool tints = m.glass() || (shaded.translucent && !cut_out);
  Features coverage;
  if (m.alpha_mode != AlphaMode::kOpaque) {
    coverage = {.vertex_colors = shaded.vertex_colors,
                .cutout = true,
                .translucent = shaded.translucent,
                .mapped = shaded.mapped};
    coverage.textures[kBaseColor] = shaded.textures[kBaseColor];
  }
  SurfaceStyles styles{StyleOf(surface, shaded), StyleOf(surface, coverage)};
  styles.shaded.key = Hash(styles.shaded.key, m.phong);
  styles.blended = m.transparent();
  styles.glows = shaded.unlit || m.emissive != std::array<float, 3>{};

  const uint64_t tag = Hash(styles.shaded.key, static_cast<const MaterialFactors&>(m)) % kEdgeTags;
  const float cutoff = m.hole_cutoff();
  styles.instance = {
      .base_color = {m.base_color[0], m.base_color[1], m.base_color[2], m.opacity},
      .finish = {m.metallic, m.roughness, m.specular, static_cast<float>(tag)},
      .emissive = {m.emissive[0], m.emissive[1], m.emissive[2], cutoff},
      .mapping = {m.uv_scale[0], m.uv_scale[1], m.normal_scale, m.occlusion_strength},
      .surface = number};
  styles.tints = tints;
  styles.may_block = !m.glass() && (!shaded.translucent || m.opacity >= kOpaqueEnough);
  if (shaded.solid && m.attenuation_color != MaterialFactors().attenuation_color) {
    styles.thickness = MeanChord(surface);
    styles.shaded.key = Hash(styles.shaded.key, styles.thickness);
  }
  if (styles.tints)
    styles.tint_key = Hash(styles.shaded.key, static_cast<const MaterialFactors&>(m));
  styles.shadow_key = coverage.cutout ? Hash(styles.coverage.key, m.opacity, cutoff, m.uv_scale)
                                      : styles.coverage.key;
  return styles;
}

}  // namespace

std::vector<SurfaceStyles> StyleSurfaces(const Contents& contents) {
  std::vector<SurfaceStyles> styles;
  styles.reserve(contents.surfaces.size());
  for (const Surface& surface : contents.surfaces)
    styles.push_back(StylesOf(surface, styles.size() + 1));
  return styles;
}

std::vector<Drawable> PlaceSurfaces(const Snapshot& snapshot,
                                    const std::vector<SurfaceStyles>& styles) {
  std::vector<Drawable> drawables(styles.size());
  for (size_t i = 0; i < styles.size(); ++i) {
    const Surface& surface = snapshot.contents->surfaces[i];
    const NodeState& node = snapshot.nodes[surface.node];
    Drawable& drawable = drawables[i];
    drawable.surface = &surface;
    drawable.styles = &styles[i];
    drawable.world_from_mesh = (node.world_from_node * surface.node_from_mesh).affine();
    const Eigen::Matrix3d linear = drawable.world_from_mesh.linear();
    // Row sums of the Gram matrix bound its eigenvalues, and are exact unless there is shear.
    const Eigen::Matrix3d gram = (linear.transpose() * linear).cwiseAbs();
    const Eigen::Vector3d half = surface.mesh->bounds.sizes().cast<double>() / 2;
    drawable.centre = drawable.world_from_mesh * surface.mesh->bounds.center().cast<double>();
    drawable.radius = std::sqrt(half.dot(gram * half));
    drawable.stretch = std::sqrt(gram.rowwise().sum().maxCoeff());
    drawable.shadow_key =
        HashBytes(drawable.world_from_mesh.data(), 12 * sizeof(double), styles[i].shadow_key);
    drawable.mirrored = linear.determinant() < 0;
    drawable.restless = node.restless;
  }
  return drawables;
}

}  // namespace farlight::raster

#include "renderer/raster/draw_list.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include "renderer/core/digest.h"

namespace farlight::raster {
namespace {

constexpr size_t kFlushedTriangles = 4000;

// As varyings.glsl has it.
struct GeometryBlock {
  Eigen::Matrix4f clip_from_view;
  Eigen::Vector3f depth_axis;
  float wire_width;
  Eigen::Vector2f depth_limits;
};

// The error, in the mesh's units, that moves no point of it by more than a pixel.
double ErrorPerPixel(const Frustum& frustum, const Drawable& drawable, double nearest) {
  const double per_pixel = 1 / (frustum.Resolution() * drawable.stretch);
  if (!frustum.perspective) return per_pixel;
  const double z = std::max(nearest, frustum.near);
  const double aside =
      (frustum.view_from_world * drawable.centre).head<2>().norm() + drawable.radius;
  return per_pixel * z / std::min(std::hypot(aside / z, 1), frustum.Obliquity());
}

// Whether the near plane may cut the mesh open, or the eye be inside it.
bool MayShowInside(const Frustum& frustum, const Drawable& drawable, double nearest) {
  if (frustum.flattens || nearest > (frustum.limits ? frustum.limits->reach : frustum.near))
    return false;
  if (!frustum.perspective) return true;
  const Eigen::AffineCompact3d mesh_from_view =
      (frustum.view_from_world * drawable.world_from_mesh).inverse();
  const Eigen::Vector3d eye = mesh_from_view.translation();
  const Eigen::Vector3d margin =
      mesh_from_view.linear().rowwise().norm() *
      (frustum.limits ? frustum.limits->reach : frustum.near * frustum.Obliquity());
  return !eye.allFinite() ||
         drawable.surface->mesh->bounds.cast<double>().intersects({eye - margin, eye + margin});
}

bool MayPassLimits(const Frustum& frustum, const Drawable& drawable, double nearest) {
  if (!frustum.limits) return false;
  const double farthest = (frustum.view_from_world * drawable.centre).norm() + drawable.radius;
  return farthest > frustum.limits->far || MayShowInside(frustum, drawable, nearest);
}

// As material.glsl has it.
struct MaterialBlock {
  shading::LayerFactors factors;
  std::array<std::array<float, 4>, 4> phong_and_thickness;
  std::array<std::array<float, 8>, MATERIAL_UNITS> uv_transforms;
  std::array<std::array<float, 4>, 3> projector;
};

MaterialBlock BlockOf(const Material& material, float thickness) {
  const auto [ambient, diffuse, specular, shininess] = material.phong;
  MaterialBlock block{material.layer_factors(),
                      {{{ambient[0], ambient[1], ambient[2]},
                        {diffuse[0], diffuse[1], diffuse[2]},
                        {specular[0], specular[1], specular[2], shininess},
                        {thickness}}}};
  for (int slot = 0; slot < kTextureSlots; ++slot) {
    const auto [a, b, c, d, e, f] = material.textures[slot].transform;
    block.uv_transforms[slot] = {a, b, c, 0, d, e, f, 0};
  }
  block.projector = material.projector;
  return block;
}

std::string Defines(const Features& features) {
  constexpr std::array<std::string_view, kTextureSlots> kNames{
      "BASE_COLOR_UV",      "METALLIC_ROUGHNESS_UV", "NORMAL_UV",
      "OCCLUSION_UV",       "EMISSIVE_UV",           "SPECULAR_UV",
      "SPECULAR_COLOR_UV",  "TRANSMISSION_UV",       "COAT_UV",
      "COAT_ROUGHNESS_UV",  "COAT_NORMAL_UV",        "SHEEN_COLOR_UV",
      "SHEEN_ROUGHNESS_UV", "ANISOTROPY_UV",         "IRIDESCENCE_UV",
      "FILM_THICKNESS_UV"};
  std::string defines;
  for (int slot = 0; slot < kTextureSlots; ++slot)
    defines += Define(kNames[slot], features.textures[slot] - 1);
  return defines + Define("SOLID", features.solid) + Define("FROSTED", features.frosted) +
         Define("LAYERED", features.layered) + Define("BRUSHED", features.brushed) +
         Define("MAPPED", features.mapped) + Define("SHADING", static_cast<int>(features.shading)) +
         Define("SHADOWED", features.shadowed && features.shading != Shading::kWireframe) +
         Define("VERTEX_COLORS", features.vertex_colors) + Define("UNLIT", features.unlit) +
         Define("CUTOUT", features.cutout) + Define("TRANSLUCENT", features.translucent) +
         Define("GLASS", features.glass) + Define("DEPTH_LIMITS", features.limited) +
         Define("PAIRED", features.paired);
}

// Whether only one side of each triangle is drawn.
bool IsCulled(const Frustum& frustum, const Drawable& drawable, const Features& features,
              Purpose purpose, double nearest) {
  const Mesh& mesh = *drawable.surface->mesh;
  const Material& material = drawable.surface->material;
  if (purpose == Purpose::kExits) return true;
  if (purpose == Purpose::kTint)
    return features.solid || (mesh.closed && !features.glass && material.double_sided == 0);
  return (purpose != Purpose::kShadow && material.double_sided == 0) ||
         (mesh.closed && !mesh.deformed && material.alpha_mode == AlphaMode::kOpaque &&
          features.glass == features.solid && !MayShowInside(frustum, drawable, nearest));
}

void BindTextures(const Material& material, const Features& features, bool supersampled,
                  AssetCache& assets) {
  for (int slot = 0; slot < kTextureSlots; ++slot) {
    if (features.textures[slot] == 0 || (features.paired && slot == kMetallicRoughness)) continue;
    const auto& texture = material.textures[slot].texture;
    glBindTextureUnit(slot,
                      features.paired && slot == kNormal
                          ? assets.Paired(texture, *material.textures[kMetallicRoughness].texture)
                          : assets.TextureOf(texture));
    // The seam between two mip levels would show in colour, but is lost in bumps and roughness, and
    // among many samples.
    glBindSampler(slot,
                  assets.SamplerOf(material.textures[slot].sampling,
                                   !supersampled && texture->format != TexelFormat::kLinear8));
  }
}

}  // namespace

DrawList::DrawList(const Frustum& frustum, std::span<const Drawable* const> drawables,
                   Purpose purpose, double tolerance_px, const std::optional<Rect>& scissor,
                   Look look)
    : frustum_(frustum), purpose_(purpose), look_(look) {
  // The other kinds show their triangles.
  if (look.shading != Shading::kPbr && look.shading != Shading::kPhong) tolerance_px = 0;
  const bool bare = purpose == Purpose::kSensing || purpose == Purpose::kShadow;
  struct Item {
    std::tuple<uint64_t, const Lod*, bool, bool, bool>
        batch;  // Style, level, culling, mirroring, limits.
    double depth;
    const Drawable* drawable;
    const Style* style;
  };
  std::vector<Item> items;
  items.reserve(drawables.size());
  for (const Drawable* drawable : drawables) {
    const Surface& surface = *drawable->surface;
    const Style& style = bare || purpose == Purpose::kNumbering ? drawable->styles->coverage
                                                                : drawable->styles->shaded;
    const bool welded = bare && !style.features.cutout;
    const std::span<const Lod> lods =
        welded ? surface.mesh->welded.lods : surface.mesh->shaded.lods;
    const auto [nearest, farthest] = DepthRange(frustum, *drawable);
    const double allowed = tolerance_px * ErrorPerPixel(frustum, *drawable, nearest);
    const Lod* lod = &lods.front();
    while (lod != &lods.back() && lod[1].error < allowed) ++lod;
    const bool cull = look.shading != Shading::kWireframe &&
                      IsCulled(frustum, *drawable, style.features, purpose, nearest);
    // By the far side, so that floors and walls come after what stands in front of them.
    items.push_back(
        {{style.key, lod, cull, drawable->mirrored, MayPassLimits(frustum, *drawable, nearest)},
         farthest,
         drawable,
         &style});
  }
  // Equal meshes from different files have their levels at different addresses.
  const auto batch_of = [](const Item& item) {
    const auto [key, lod, cull, mirrored, limited] = item.batch;
    return std::tuple(key, lod->first_index, cull, mirrored, limited);
  };
  std::sort(items.begin(), items.end(), [&](const Item& a, const Item& b) {
    return std::tuple(batch_of(a), a.depth, a.drawable) <
           std::tuple(batch_of(b), b.depth, b.drawable);
  });

  const Culler wanted(scissor ? frustum.Cropped(*scissor) : frustum);
  instances_.reserve(items.size());
  for (size_t i = 0; i < items.size(); ++i) {
    const Item& item = items[i];
    if (i == 0 || batch_of(item) != batch_of(items[i - 1])) {
      const auto [key, lod, cull, mirrored, limited] = item.batch;
      const bool welded = bare && !item.style->features.cutout;
      batches_.push_back({item.drawable, item.style->features, *lod, cull, mirrored, welded,
                          static_cast<uint32_t>(instances_.size()), 0, item.depth});
      batches_.back().features.limited = limited;
      batches_.back().features.shading = look.shading;
    }
    if (scissor && !wanted.MayShow(*item.drawable)) continue;
    ++batches_.back().instance_count;
    Instance& instance = instances_.emplace_back(item.drawable->styles->instance);
    if (purpose == Purpose::kShadow && item.style->features.translucent)
      instance.emissive[3] = item.drawable->styles->tints ? kOpaqueEnough : 0.5f;
    // In double until the view's position has cancelled, so far from the origin is as good as near.
    Eigen::Matrix<float, 3, 4, Eigen::RowMajor>::Map(instance.view_from_mesh.data()) =
        (frustum.view_from_world * item.drawable->world_from_mesh).affine().cast<float>();
  }
  std::erase_if(batches_, [](const Batch& batch) { return batch.instance_count == 0; });
  std::stable_sort(batches_.begin(), batches_.end(),
                   [](const Batch& a, const Batch& b) { return a.depth < b.depth; });
}

void DrawList::Draw(Workspace& workspace, std::string_view fragment,
                    const std::string& defines) const {
  if (batches_.empty()) return;
  const DepthLimits limits = frustum_.limits.value_or(DepthLimits{Eigen::Vector3d::Zero()});
  workspace.SetUniforms(
      BLOCK_GEOMETRY,
      GeometryBlock{frustum_.ClipFromView().cast<float>(), limits.axis.cast<float>(),
                    look_.wire_width, Eigen::Vector2d(limits.near, limits.far).cast<float>()});
  const uint64_t shared = Hash(HashSpan<char>(defines), frustum_.perspective, look_.stored_paint);
  glNamedBufferData(workspace.instances.name(),
                    static_cast<GLsizeiptr>(instances_.size() * sizeof(Instance)),
                    instances_.data(), GL_STREAM_DRAW);
  std::optional<Features> current;
  size_t unflushed = 0;
  for (const Batch& batch : batches_) {
    if (current != batch.features) {
      workspace.programs.UseGraphics("surface.vert", fragment, Hash(shared, batch.features), [&] {
        return defines + Define("PARALLEL_RAYS", !frustum_.perspective) + Defines(batch.features) +
               Define("STORED_PAINT", look_.stored_paint);
      });
      current = batch.features;
    }
    const Surface& surface = *batch.drawable->surface;
    BindTextures(surface.material, batch.features, look_.supersampled, workspace.assets);
    if (batch.features.layered || batch.features.mapped || look_.shading != Shading::kPbr)
      workspace.SetUniforms(BLOCK_MATERIAL,
                            BlockOf(surface.material, batch.drawable->styles->thickness));
    (batch.cull ? glEnable : glDisable)(GL_CULL_FACE);
    // Rows run down, which turns windings over.
    glFrontFace(batch.mirrored != (purpose_ == Purpose::kExits) ? GL_CCW : GL_CW);

    const auto& mesh = surface.mesh;
    const MeshBuffers& buffers =
        batch.welded ? workspace.assets.Welded(mesh) : workspace.assets.Shaded(mesh);
    const GLuint array =
        (batch.welded ? workspace.welded_vertices : workspace.shaded_vertices).name();
    if (look_.shading != Shading::kPbr) {
      glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffers.vertices.name());
      glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, buffers.indices.name());
    }
    glBindVertexArray(array);
    glVertexArrayVertexBuffer(array, kVertexBinding, buffers.vertices.name(), 0,
                              batch.welded ? sizeof(Position) : sizeof(Vertex));
    glVertexArrayVertexBuffer(array, kInstanceBinding, workspace.instances.name(), 0,
                              sizeof(Instance));
    glVertexArrayElementBuffer(array, buffers.indices.name());
    glDrawElementsInstancedBaseVertexBaseInstance(
        GL_TRIANGLES, static_cast<GLsizei>(batch.lod.index_count), GL_UNSIGNED_INT,
        // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes the offset as a pointer.
        reinterpret_cast<const void*>(batch.lod.first_index * sizeof(uint32_t)),
        static_cast<GLsizei>(batch.instance_count), static_cast<GLint>(batch.lod.base_vertex),
        batch.first_instance);
    // llvmpipe transforms vertices on this thread, and its others fill nothing until a flush.
    unflushed += size_t{batch.lod.index_count} / 3 * batch.instance_count;
    if (workspace.pixels_in_driver || unflushed < kFlushedTriangles) continue;
    glFlush();
    unflushed = 0;
  }
}

}  // namespace farlight::raster

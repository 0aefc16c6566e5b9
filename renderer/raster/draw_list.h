#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "renderer/raster/frustum.h"
#include "renderer/raster/workspace.h"

namespace farlight::raster {

enum class Purpose {
  kShading,    ///< Whole materials.
  kExits,      ///< The same, but only back faces.
  kTint,       ///< Whole materials, as light passes them.
  kSensing,    ///< Coverage, as a camera sees it.
  kNumbering,  ///< The same, with triangles in the order of the shaded mesh.
  kShadow,     ///< Coverage, from both sides.
};

struct Look {
  Shading shading = Shading::kPbr;
  float wire_width = 0;       ///< In samples, on each side of an edge.
  bool stored_paint = false;  ///< Classic shading takes textures without decoding them.
  bool supersampled = false;
};

/// Surfaces at their levels of detail, grouped into instanced draws and sorted front to back.
/// The order follows from the arguments alone.
class DrawList {
 public:
  /// Meshes may stray by `tolerance_px` from their true shape. Surfaces that lie outside `scissor`
  /// are left out, and the rest keep the order that they would have had, so ties in depth end
  /// alike.
  DrawList(const Frustum& frustum, std::span<const Drawable* const> drawables, Purpose purpose,
           double tolerance_px, const std::optional<Rect>& scissor = {}, Look look = {});

  size_t draw_calls() const { return batches_.size(); }

  /// Draws into the current pass, with surface.vert and this fragment shader.
  void Draw(Workspace& workspace, std::string_view fragment, const std::string& defines) const;

 private:
  struct Batch {
    const Drawable* drawable = nullptr;  // Any one of its instances.
    Features features;
    Lod lod;
    bool cull = false;
    bool mirrored = false;
    bool welded = false;
    uint32_t first_instance = 0;
    uint32_t instance_count = 0;
    double depth = 0;
  };

  Frustum frustum_;
  Purpose purpose_;
  Look look_;
  std::vector<Batch> batches_;
  std::vector<Instance> instances_;
};

}  // namespace farlight::raster

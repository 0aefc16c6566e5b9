#include "renderer/composite/catcher_paint.h"

#include "renderer/core/parallel.h"
#include "renderer/import/prepare_texture.h"
#include "renderer/scene/lens.h"
#include "renderer/scene/resample.h"
#include "renderer/scene/texels.h"
#include "renderer/shading/directions.h"

namespace farlight::composite {
namespace {

using Eigen::Vector2d, Eigen::Vector3d;
using shading::vec2, shading::vec3, shading::vec4;

constexpr double kMostTexels = 1 << 20;
// On the stereographic plane: 136 degrees off the axis.
constexpr double kWidest = 2.5;

// The texture is stereographic, so that one form serves every lens. An orthographic camera's
// centre lies far behind it.
struct Projector {
  explicit Projector(const Camera& camera)
      : lens(camera), behind(lens.orthographic() ? 1e4 * camera.orthographic_height : 0) {
    constexpr int kSteps = 16;
    for (int i = 0; i < (kSteps + 1) * (kSteps + 1); ++i) {
      const Eigen::Array2d share =
          Eigen::Array2i(i % (kSteps + 1), i / (kSteps + 1)).cast<double>() / kSteps;
      const auto ray =
          lens.RayAt(share * Eigen::Array2d(camera.size.width, camera.size.height) - 0.5);
      if (!ray) continue;
      const Vector3d d = ray->origin + ray->direction + behind * Vector3d::UnitZ();
      const vec2 at = shading::Stereographic({d.x(), d.y(), d.z()});
      window.extend(Vector2d(at.x, at.y).cwiseMax(-kWidest).cwiseMin(kWidest));
    }
    // A rim for the mean to lie in.
    const Vector2d rim = window.sizes() / 32;
    window = {window.min() - rim, window.max() + rim};
  }

  // From 0 to 1 over the camera's image, for a place from 0 to 1 over the texture.
  std::optional<vec2> Source(const Vector2d& place) const {
    const Vector2d s = window.min() + window.sizes().cwiseProduct(place);
    Vector3d d(2 * s.x(), 2 * s.y(), 1 - s.squaredNorm());
    if (behind > 0) d *= behind / d.z();
    const auto pixel = lens.Project(d);
    if (!pixel) return std::nullopt;
    const vec2 at =
        (vec2(pixel->x(), pixel->y()) + 0.5f) / vec2(lens.size().width, lens.size().height);
    return at == clamp(at, 0.0f, 1.0f) ? std::optional(at) : std::nullopt;
  }

  UvTransform transform() const {
    const Eigen::Array2f scale = window.sizes().array().inverse().cast<float>();
    const Eigen::Array2f shift = -window.min().array().cast<float>() * scale;
    return {scale.x(), 0, shift.x(), 0, scale.y(), shift.y()};
  }

  Lens lens;
  double behind;
  Eigen::AlignedBox2d window;
};

vec4 Read(const Image& image, vec2 place) {
  return Bilinear<vec4>(image.size, place.x, place.y,
                        [&](size_t i) { return image.samples<vec4>()[i]; });
}

}  // namespace

bool ShowsCatchers(const Contents& contents, const Settings& settings) {
  return contents.has_catchers &&
         (settings.engine == EngineKind::kPath || settings.reflects() ||
          std::ranges::any_of(contents.surfaces, [](const Surface& surface) {
            return surface.material.transparent();
          }));
}

std::shared_ptr<const Snapshot> WithPaintedCatchers(const Snapshot& snapshot, const View& view,
                                                    const Backdrop& backdrop, const Image& grey,
                                                    double exposure) {
  const Projector projector(view.camera);
  const Extent seen = view.camera.Shrunk(kMostTexels).size;
  const Extent size{std::max(seen.width, 64), std::max(seen.height, 64)};
  const auto gain = static_cast<float>(kCatcherGrey / (backdrop.displayed ? exposure : 1));
  std::vector<vec4> albedos(size.area(), vec4(0));
  ParallelFor(size.height, [&](size_t y) {
    for (int x = 0; x < size.width; ++x) {
      const auto place =
          projector.Source({(x + 0.5) / size.width, (static_cast<double>(y) + 0.5) / size.height});
      const vec4 light = place ? Read(grey, *place) : vec4(0);
      if (!place || light.w < 0.25f) continue;
      albedos[y * size.width + x] = vec4(
          min(vec3(Read(backdrop.pixels, *place)) * gain * light.w / (vec3(light) + 1e-30f), 1.0f),
          1);
    }
  });
  glm::dvec4 sum(vec3(kCatcherGrey), 1);
  for (const vec4& albedo : albedos) sum += albedo;
  std::vector<uint32_t> texels(size.area());
  std::ranges::transform(albedos, texels.begin(), [mean = vec4(sum / sum.w)](vec4 albedo) {
    return Rgb9e5::Store(Eigen::Array4f(albedo.w > 0 ? &albedo.x : &mean.x));
  });
  const TextureUse paint{PrepareTexture(size, TexelFormat::kRgb9e5, std::move(texels)),
                         {Wrap::kClamp, Wrap::kClamp, false, kProjectedUvs},
                         projector.transform()};

  Contents contents = *snapshot.contents;
  for (Surface& surface : contents.surfaces) {
    if (!surface.catcher) continue;
    const Eigen::Affine3d centre_from_mesh = Eigen::Translation3d(0, 0, projector.behind) *
                                             view.world_from_camera.inverse() *
                                             snapshot.WorldFromMesh(surface);
    Eigen::Matrix<float, 3, 4, Eigen::RowMajor>::Map(surface.material.projector[0].data()) =
        centre_from_mesh.affine().cast<float>();
    surface.material.base_color = {1, 1, 1};
    surface.material.textures[kBaseColor] = paint;
  }
  return snapshot.With(std::move(contents), snapshot.environment);
}

}  // namespace farlight::composite

#include "renderer/composite/stages.h"

namespace farlight::composite {
namespace {

bool Shows(Stage stage, const Surface& surface) {
  if (stage == kBackdrop) return surface.ground;
  return stage == kCatchers ? surface.catcher : !surface.ground;
}

// Holes and opacity stay.
void MakeMatte(Surface& surface) {
  Material& material = surface.material;
  material.base_color.fill(surface.catcher ? 1 : 0);
  material.emissive = {};
  material.unlit = 1;
  if (surface.catcher) material.textures = {};
}

}  // namespace

std::shared_ptr<const Snapshot> Staged(const Snapshot& snapshot, Stage stage) {
  Contents contents = *snapshot.contents;
  contents.objects.clear();
  std::erase_if(contents.surfaces, [&](const Surface& surface) { return !Shows(stage, surface); });
  if (stage == kMatte || stage == kBackdrop) contents.lamps.clear();
  std::optional<Environment> sky = snapshot.environment;
  if (stage == kMatte) {
    std::ranges::for_each(contents.surfaces, MakeMatte);
    sky = {.intensity = 0};
  }
  if (sky && stage != kBackdrop) sky->skybox = false;
  const auto staged = snapshot.With(std::move(contents), std::move(sky));
  staged->scene += 1 + stage;  // Each keeps shadow maps of its own.
  return staged;
}

}  // namespace farlight::composite

#include "server/session/shot.h"

#include <algorithm>

#include "renderer/core/digest.h"
#include "renderer/core/error.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"

namespace farlight {
namespace {

FlowTarget PlanFlow(Scene::Edit scene, const std::string& name, Node camera,
                    const ViewRequest& request) {
  for (const auto& [moved, pose] : request.flow_poses) scene.Move(moved, pose);
  if (request.flow_poses.contains(name)) camera = scene.Get(name);
  return {request.flow_poses, scene.WorldFrom(camera)};
}

Shot Plan(const Scene::Edit& scene, const std::string& camera, const ViewRequest& request,
          double time) {
  Node node = scene.Get(camera);
  Shot shot{camera, {.settings = scene.settings()}, request.encodings};
  if (request.adjust) request.adjust(node, shot.view.settings);
  shot.view.camera = std::get<Camera>(node.thing);
  shot.view.world_from_camera = At("the view's parent", [&] { return scene.WorldFrom(node); });
  for (const Encoding& encoding : request.encodings) shot.view.outputs.set(encoding.output);
  if (shot.view.outputs[kIrradiance] && shot.view.settings.engine != EngineKind::kPath)
    Reject("the irradiance output needs the setting engine: path");
  if (shot.view.outputs[kFlow])
    shot.view.flow = At("flow_poses", [&] { return PlanFlow(scene, camera, node, request); });
  shot.view.noise_key =
      HashBytes(camera.data(), camera.size(), Hash(shot.view.settings.seed, time + 0.0));
  return shot;
}

}  // namespace

std::vector<Shot> PlanShots(const Scene::Edit& scene, const std::vector<ViewRequest>& requests,
                            double time) {
  const std::vector<std::string> cameras = scene.CameraNames();
  if (cameras.empty()) Reject("the scene has no camera");
  std::vector<Shot> shots;
  uint64_t pixels = 0;
  const auto add = [&](const std::string& camera, const ViewRequest& request) {
    pixels += shots.emplace_back(Plan(scene, camera, request, time)).view.camera.size.area();
    if (pixels > limits::kStepPixels || shots.size() > limits::kStepFrames) {
      Fail(ErrorCode::kResourceExhausted,
           "the step asks for at least {} frames and {} pixels; the limits are {} and {}",
           shots.size(), pixels, limits::kStepFrames, limits::kStepPixels);
    }
  };
  for (const ViewRequest& request : requests) {
    if (request.camera.empty()) {
      for (const std::string& camera : cameras) add(camera, request);
    } else if (std::binary_search(cameras.begin(), cameras.end(), request.camera)) {
      add(request.camera, request);
    } else {
      Reject("the scene has no camera named {}{}", Quoted(request.camera),
             Suggestion(request.camera, cameras));
    }
  }
  return shots;
}

}  // namespace farlight

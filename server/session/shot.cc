#include "server/session/shot.h"

#include "renderer/core/digest.h"
#include "renderer/core/error.h"
#include "renderer/core/flag_limits.h"
#include "renderer/core/limits.h"

namespace farlight {
namespace {

FlowTarget PlanFlow(Scene::Edit scene, const std::string& name, Node camera,
                    const ViewRequest& request, double time) {
  scene.SetTime(time);
  std::vector<std::string> names;
  for (const auto& [moved, pose] : request.flow_poses) {
    scene.Move(moved, pose);
    names.push_back(moved);
  }
  if (request.flow_poses.contains(name)) camera = scene.GetCamera(name);
  FlowTarget flow{request.flow_poses, scene.WorldFrom(camera)};
  for (const std::string& moving : scene.ObjectsThatMoveInside(names)) {
    const auto object = std::get<Object>(scene.Get(moving).thing);
    const Stance stance(*object.model, object.posing, time);
    for (Part& part : flow.parts[moving] = stance.Parts())
      part.model_from_mesh.prescale(object.scale);
    for (uint32_t i = 0; i < object.model->rig.nodes.size(); ++i) {
      const std::string path = moving + "/" + object.model->rig.nodes[i].name;
      if (!scene.Has(path)) flow.poses[path] = stance.MountOf(i, object.scale);
    }
  }
  return flow;
}

Shot Plan(const Scene::Edit& scene, const std::string& camera, const ViewRequest& request,
          double time) {
  Node node = request.own_camera ? Node{Camera()} : scene.GetCamera(camera);
  Shot shot{camera, {.settings = scene.settings()}, request.encodings};
  if (request.adjust) request.adjust(node, shot.view.settings);
  shot.view.camera = std::get<Camera>(node.thing);
  shot.view.world_from_camera = At("the view's parent", [&] { return scene.WorldFrom(node); });
  for (const Encoding& encoding : request.encodings) shot.view.outputs.set(encoding.output);
  if (shot.view.outputs[kIrradiance] && shot.view.settings.engine != EngineKind::kPath)
    Reject("the irradiance output needs the setting engine: path");
  if (shot.view.outputs[kFlow])
    shot.view.flow = At("flow_poses", [&] {
      return PlanFlow(scene, camera, node, request, request.flow_time.value_or(time));
    });
  shot.view.noise_key =
      HashBytes(camera.data(), camera.size(), Hash(shot.view.settings.seed, time + 0.0));
  return shot;
}

}  // namespace

std::vector<Shot> PlanShots(const Scene::Edit& scene, const std::vector<ViewRequest>& requests,
                            double time) {
  const std::vector<std::string> cameras = scene.CameraNames();
  std::vector<Shot> shots;
  uint64_t pixels = 0;
  const auto add = [&](const std::string& camera, const ViewRequest& request) {
    pixels += shots.emplace_back(Plan(scene, camera, request, time)).view.camera.size.area();
    const auto [width, height] = shots.back().view.camera.size;
    limits::image_side.Check(std::max(width, height), "a frame has {} pixels a side");
    limits::step_pixels.Check(pixels, "the step asks for at least {} pixels");
    if (shots.size() > limits::kStepFrames)
      Fail(ErrorCode::kResourceExhausted, "the step asks for over {} frames, which is the limit",
           limits::kStepFrames);
  };
  for (const ViewRequest& request : requests) {
    if (request.camera.empty() && !request.own_camera) {
      if (cameras.empty()) Reject("the scene has no camera");
      for (const std::string& camera : cameras) add(camera, request);
    } else {
      add(request.camera, request);
    }
  }
  return shots;
}

}  // namespace farlight

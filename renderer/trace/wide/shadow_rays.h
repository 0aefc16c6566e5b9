#pragma once

#include "renderer/trace/visibility.h"
#include "renderer/trace/wide/casting.h"
#include "renderer/trace/wide/paths.h"

namespace FARLIGHT_WIDE {

struct Shadows {
  Rays rays;
  vec3 light;  ///< What the pixel gets if nothing is in the way.
  Int pixel;
  Mask unbent;  ///< As Transmittance takes these two.
  vec3 absorption;
};

/// Holds back shadow rays until they fill packets.
class ShadowRays {
 public:
  void Add(const Stage& stage, const Shadows& shadows, Mask mask, TileSums& sums) {
    queue_.Push(shadows, mask);
    if (queue_.size() >= kBatch) Cast(stage, sums);
  }

  void Cast(const Stage& stage, TileSums& sums) {
    const int count = queue_.size();
    for (int first = 0; first < count; first += rays::Packet::kRays) {
      rays::Packet packet;
      FillPacket(queue_, first, count, packet);
      Occlude(stage, packet, /*plain=*/true);
      const rays::Packet::Lanes<float> fars = packet.far;
      if (!stage.all_plain) Occlude(stage, packet, /*plain=*/false);
      for (int part = 0; part < rays::Packet::kRays && first + part < count; part += kLanes) {
        Shadows s = queue_.At(first + part);
        const Mask open = LoadLanes(&fars[part]) > -INFINITY;
        ForEach(open & ((LoadLanes(&packet.far[part]) == -INFINITY) | (MaxOf(s.absorption) > 0)),
                [&](int lane) {
                  const rays::Ray ray{s.rays.origin[lane], 0, s.rays.direction[lane],
                                      s.rays.far[lane]};
                  s.light.Set(lane, s.light[lane] * Transmittance(stage, ray, s.absorption[lane],
                                                                  s.unbent[lane] != 0));
                });
        AddLight(sums, s.pixel, s.light, open);
      }
    }
    queue_.Clear();
  }

 private:
  static constexpr int kBatch = 240;

  Queue<Shadows, kBatch + 16> queue_;
};

}  // namespace FARLIGHT_WIDE

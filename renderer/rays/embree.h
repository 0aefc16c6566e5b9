// One face for Embree 3 and 4. Only this folder's .cc files include it.
#pragma once

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <memory>

namespace farlight::embree {

using Scene = std::unique_ptr<RTCSceneTy, void (*)(RTCScene)>;

#if RTC_VERSION_MAJOR >= 4

inline constexpr RTCSceneFlags kTakesFilters = RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS;

/// The options of one query. A filter finds it as its context.
struct Query : RTCRayQueryContext {
  explicit Query(RTCFilterFunctionN query_filter = nullptr) : filter(query_filter) {
    rtcInitRayQueryContext(this);
  }

  template <typename Arguments>
  Arguments With(void (*initialise)(Arguments*), int flags = 0) {
    Arguments arguments;
    initialise(&arguments);
    if (filter != nullptr) flags |= RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
    arguments.flags = static_cast<RTCRayQueryFlags>(flags);
    arguments.context = this;
    arguments.filter = filter;
    return arguments;
  }
  void Intersect(RTCScene scene, RTCRayHit& ray) {
    auto arguments = With(rtcInitIntersectArguments);
    rtcIntersect1(scene, &ray, &arguments);
  }
  void Occlude(RTCScene scene, RTCRay& ray) {
    auto arguments = With(rtcInitOccludedArguments);
    rtcOccluded1(scene, &ray, &arguments);
  }
  void Intersect(RTCScene scene, const int* valid, RTCRayHit16& rays, bool coherent) {
    auto arguments = With(rtcInitIntersectArguments, coherent ? RTC_RAY_QUERY_FLAG_COHERENT : 0);
    rtcIntersect16(valid, scene, &rays, &arguments);
  }
  void Occlude(RTCScene scene, const int* valid, RTCRay16& rays) {
    auto arguments = With(rtcInitOccludedArguments);
    rtcOccluded16(valid, scene, &rays, &arguments);
  }

  RTCFilterFunctionN filter;
};

#else

inline constexpr RTCSceneFlags kTakesFilters = RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION;

struct Query : RTCIntersectContext {
  explicit Query(RTCFilterFunctionN query_filter = nullptr) : RTCIntersectContext() {
    rtcInitIntersectContext(this);
    filter = query_filter;
  }

  void Intersect(RTCScene scene, RTCRayHit& ray) { rtcIntersect1(scene, this, &ray); }
  void Occlude(RTCScene scene, RTCRay& ray) { rtcOccluded1(scene, this, &ray); }
  void Intersect(RTCScene scene, const int* valid, RTCRayHit16& rays, bool coherent) {
    if (coherent) flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    rtcIntersect16(valid, scene, this, &rays);
  }
  // Never coherent: with that flag, Embree 3.13 can loop for ever on shadow rays.
  void Occlude(RTCScene scene, const int* valid, RTCRay16& rays) {
    rtcOccluded16(valid, scene, this, &rays);
  }
};

#endif

}  // namespace farlight::embree

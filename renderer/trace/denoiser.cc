#include "renderer/trace/denoiser.h"

#include "renderer/core/error.h"

#ifdef FARLIGHT_OIDN_LIBRARY
#include <OpenImageDenoise/oidn.h>
#include <dlfcn.h>

#include <cstring>

#include "renderer/core/machine.h"
#endif

namespace farlight::trace {
namespace {

constexpr const char* kHint =
    "Get version 2 from openimagedenoise.org or conda-forge, and build with "
    "CMAKE_PREFIX_PATH set to its folder; or run './dev denoiser'";

#ifdef FARLIGHT_OIDN_LIBRARY

// Loaded at first use, as it is 50 MB and a program that is moved to another machine may lack it.
void* Library() {
  static void* const kLibrary = [] {
    void* library = dlopen(FARLIGHT_OIDN_LIBRARY, RTLD_NOW);
    return library != nullptr ? library : dlopen("libOpenImageDenoise.so.2", RTLD_NOW);
  }();
  if (kLibrary == nullptr) Reject("the server cannot load Open Image Denoise. {}", kHint);
  return kLibrary;
}

#define OIDN(name) reinterpret_cast<decltype(&oidn##name)>(dlsym(Library(), "oidn" #name))

Image Denoise(const Image& light, const Image& albedo, const Image& normals,
              std::atomic<bool>& wanted) {
  const std::unique_ptr<OIDNDeviceImpl, void (*)(OIDNDevice)> device(
      OIDN(NewDevice)(OIDN_DEVICE_TYPE_CPU), OIDN(ReleaseDevice));
  OIDN(SetDeviceInt)(device.get(), "numThreads", CpuBudget());
  OIDN(SetDeviceBool)(device.get(), "setAffinity", false);
  OIDN(CommitDevice)(device.get());
  const std::unique_ptr<OIDNFilterImpl, void (*)(OIDNFilter)> filter(
      OIDN(NewFilter)(device.get(), "RT"), OIDN(ReleaseFilter));

  // The copy keeps the coverage.
  Image result;
  std::memcpy(result.Allocate<char>(light.size, light.format), light.pixels.get(),
              light.size.area() * BytesPerPixel(light.format));
  for (const auto& [name, image] :
       {std::pair{"color", light}, {"albedo", albedo}, {"normal", normals}, {"output", result}}) {
    OIDN(SetSharedFilterImage)(filter.get(), name, const_cast<void*>(image.pixels.get()),
                               OIDN_FORMAT_FLOAT3, image.size.width, image.size.height, 0,
                               BytesPerPixel(image.format), 0);
  }
  OIDN(SetFilterBool)(filter.get(), "hdr", true);
  OIDN(SetFilterProgressMonitorFunction)(
      filter.get(),
      [](void* flag, double /*progress*/) { return static_cast<std::atomic<bool>*>(flag)->load(); },
      &wanted);
  OIDN(CommitFilter)(filter.get());
  OIDN(ExecuteFilter)(filter.get());
  const char* message = nullptr;
  if (OIDN(GetDeviceError)(device.get(), &message) != OIDN_ERROR_NONE)
    Fail(ErrorCode::kInternal, "Open Image Denoise: {}",
         message != nullptr ? message : "it failed");
  // Where the background shows there is no light, whatever the filter spread there.
  auto* pixels = const_cast<float*>(result.samples<float>());
  for (size_t i = 0; i < 4 * light.size.area(); i += 4) {
    if (pixels[i + 3] == 0) std::fill_n(pixels + i, 3, 0);
  }
  return result;
}

#else

void* Library() { Reject("the server was built without Open Image Denoise. {}", kHint); }

Image Denoise(const Image& light, const Image& /*albedo*/, const Image& /*normals*/,
              std::atomic<bool>& /*wanted*/) {
  Library();
  return light;
}

#endif

}  // namespace

void RequireDenoiser() { Library(); }

Denoiser::Denoiser(const Image& light, const Image& albedo, const Image& normals)
    : work_(std::async(std::launch::async, Denoise, light, albedo, normals, std::ref(wanted_))) {}

void Denoiser::Wait(std::chrono::steady_clock::time_point deadline) {
  if (work_.valid() && work_.wait_until(deadline) == std::future_status::ready)
    result_ = work_.get();
}

}  // namespace farlight::trace

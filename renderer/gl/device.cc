#include "renderer/gl/device.h"

#include <glad/gl.h>
// glad's header must come before any other from Khronos.
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "renderer/core/error.h"
#include "renderer/core/machine.h"

namespace farlight::gl {
namespace {

constexpr const char* kHint =
    "Install a GPU driver with EGL, or Mesa (on Debian: libegl1 libegl-mesa0 libgl1-mesa-dri)";

// Loaded at run time, so that on a machine with no EGL the program can say so, and its clients
// still run.
struct Egl {
  Egl() {
    setenv("LP_NUM_THREADS", std::to_string(CpuBudget()).c_str(), /*overwrite=*/0);
    // Blend two mip levels only near where they meet.
    setenv("GALLIVM_PERF", "brilinear", /*overwrite=*/0);
    void* library = dlopen("libEGL.so.1", RTLD_NOW);
    if (library == nullptr)
      Fail(ErrorCode::kUnavailable, "cannot load EGL: {}. {}", dlerror(), kHint);
    get_proc_address =
        reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(dlsym(library, "eglGetProcAddress"));
    const auto load = [&]<typename Function>(Function& function, const char* name) {
      if (get_proc_address != nullptr)
        function = reinterpret_cast<Function>(get_proc_address(name));
      if (function == nullptr) Fail(ErrorCode::kUnavailable, "EGL has no {}. {}", name, kHint);
    };
    load(query_devices, "eglQueryDevicesEXT");
    load(query_device_string, "eglQueryDeviceStringEXT");
    load(get_platform_display, "eglGetPlatformDisplayEXT");
    load(initialize, "eglInitialize");
    load(bind_api, "eglBindAPI");
    load(create_context, "eglCreateContext");
    load(destroy_context, "eglDestroyContext");
    load(make_current, "eglMakeCurrent");
    load(get_error, "eglGetError");
  }

  PFNEGLGETPROCADDRESSPROC get_proc_address = nullptr;
  PFNEGLQUERYDEVICESEXTPROC query_devices = nullptr;
  PFNEGLQUERYDEVICESTRINGEXTPROC query_device_string = nullptr;
  PFNEGLGETPLATFORMDISPLAYEXTPROC get_platform_display = nullptr;
  PFNEGLINITIALIZEPROC initialize = nullptr;
  PFNEGLBINDAPIPROC bind_api = nullptr;
  PFNEGLCREATECONTEXTPROC create_context = nullptr;
  PFNEGLDESTROYCONTEXTPROC destroy_context = nullptr;
  PFNEGLMAKECURRENTPROC make_current = nullptr;
  PFNEGLGETERRORPROC get_error = nullptr;
};

const Egl& TheEgl() {
  static const Egl kEgl;
  return kEgl;
}

bool IsHardware(EGLDeviceEXT device) {
  const char* extensions = TheEgl().query_device_string(device, EGL_EXTENSIONS);
  return extensions == nullptr ||
         std::string_view(extensions).find("EGL_MESA_device_software") == std::string_view::npos;
}

// GPUs first.
std::vector<EGLDeviceEXT> ListDevices() {
  std::vector<EGLDeviceEXT> devices(64);
  EGLint count = 0;
  TheEgl().query_devices(static_cast<EGLint>(devices.size()), devices.data(), &count);
  devices.resize(count);
  std::stable_partition(devices.begin(), devices.end(), IsHardware);
  return devices;
}

// Returns the context, now current, or null.
EGLContext OpenContext(EGLDisplay display) {
  const Egl& egl = TheEgl();
  constexpr std::array<EGLint, 7> kAttributes{EGL_CONTEXT_MAJOR_VERSION,
                                              4,
                                              EGL_CONTEXT_MINOR_VERSION,
                                              5,
                                              EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                              EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                              EGL_NONE};
  if (egl.initialize(display, nullptr, nullptr) == EGL_FALSE) return nullptr;
  egl.bind_api(EGL_OPENGL_API);
  EGLContext context =
      egl.create_context(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, kAttributes.data());
  if (context == nullptr || egl.make_current(display, nullptr, nullptr, context) == EGL_TRUE)
    return context;
  egl.destroy_context(display, context);
  return nullptr;
}

}  // namespace

Device::Device() {
  const std::vector<EGLDeviceEXT> devices = ListDevices();
  for (EGLDeviceEXT device : devices) {
    display_ = TheEgl().get_platform_display(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    context_ = OpenContext(display_);
    gpu_ = IsHardware(device);
    if (context_ != nullptr) break;
    spdlog::warn("skipping {} that gives no OpenGL 4.5 context (EGL error {:#x})",
                 gpu_ ? "a GPU" : "a software device", TheEgl().get_error());
  }
  if (context_ == nullptr) {
    Fail(ErrorCode::kUnavailable, "EGL lists {} devices, and none gives an OpenGL 4.5 context. {}",
         devices.size(), kHint);
  }
  // EGL's function pointers serve every context.
  static std::once_flag loaded;
  std::call_once(loaded, [] { gladLoadGL(TheEgl().get_proc_address); });
  renderer_ = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  version_ = reinterpret_cast<const char*>(glGetString(GL_VERSION));
  gpu_ = gpu_ && !renderer_.starts_with("llvmpipe");
}

// The display stays initialised: other contexts in the process share it.
Device::~Device() {
  TheEgl().make_current(display_, nullptr, nullptr, nullptr);
  TheEgl().destroy_context(display_, context_);
}

void CheckErrors() {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  // A driver may hold one flag for each kind of error.
  for (int kinds = 8; kinds > 0 && glGetError() != GL_NO_ERROR;) --kinds;
  if (error == GL_OUT_OF_MEMORY)
    Fail(ErrorCode::kResourceExhausted, "the graphics device is out of memory");
  Fail(ErrorCode::kInternal, "OpenGL error {:#x}", error);
}

}  // namespace farlight::gl

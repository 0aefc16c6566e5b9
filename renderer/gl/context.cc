#include "renderer/gl/context.h"

#include <glad/gl.h>
// glad's header must come before any other from Khronos.
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <fmt/format.h>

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
    query_device_binary = reinterpret_cast<PFNEGLQUERYDEVICEBINARYEXTPROC>(
        get_proc_address("eglQueryDeviceBinaryEXT"));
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
  PFNEGLQUERYDEVICEBINARYEXTPROC query_device_binary = nullptr;  // It may stay null.
};

const Egl& TheEgl() {
  static const Egl kEgl;
  return kEgl;
}

bool Has(EGLDeviceEXT device, std::string_view extension) {
  const char* extensions = TheEgl().query_device_string(device, EGL_EXTENSIONS);
  return extensions != nullptr && std::string_view(extensions).contains(extension);
}

bool IsHardware(EGLDeviceEXT device) { return !Has(device, "EGL_MESA_device_software"); }

// GPUs first.
std::vector<EGLDeviceEXT> Handles() {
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
  const auto create = [&](EGLint on_reset) {
    const std::array<EGLint, 9> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                           4,
                                           EGL_CONTEXT_MINOR_VERSION,
                                           5,
                                           EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                           EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                           on_reset,
                                           EGL_LOSE_CONTEXT_ON_RESET,
                                           EGL_NONE};
    return egl.create_context(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
  };
  if (egl.initialize(display, nullptr, nullptr) == EGL_FALSE) return nullptr;
  egl.bind_api(EGL_OPENGL_API);
  EGLContext context = create(EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY);
  if (context == nullptr) context = create(EGL_NONE);  // It does not report resets.
  if (context == nullptr || egl.make_current(display, nullptr, nullptr, context) == EGL_TRUE)
    return context;
  egl.destroy_context(display, context);
  return nullptr;
}

}  // namespace

int CountDevices() {
  const size_t count = Handles().size();
  if (count == 0) {
    Fail(ErrorCode::kUnavailable,
         "EGL lists no device, so it has found no driver through the vendor files in "
         "/usr/share/glvnd/egl_vendor.d. {}",
         kHint);
  }
  return static_cast<int>(count);
}

std::string UuidText(const std::array<uint8_t, 16>& bytes) {
  if (bytes == std::array<uint8_t, 16>{}) return "";
  std::string text = fmt::format("{:02x}", fmt::join(bytes, ""));
  for (const size_t at : {8, 13, 18, 23}) text.insert(at, 1, '-');
  return text;
}

DeviceInfo Glance(int device_index) {
  EGLDeviceEXT device = Handles().at(device_index);
  std::array<uint8_t, 16> uuid{};
  EGLint size = 0;
  if (TheEgl().query_device_binary != nullptr && Has(device, "EGL_EXT_device_persistent_id"))
    TheEgl().query_device_binary(device, EGL_DEVICE_UUID_EXT, uuid.size(), uuid.data(), &size);
  return {.index = device_index, .uuid = UuidText(uuid), .gpu = IsHardware(device)};
}

Context::Context(int device_index)
    : index_(device_index),
      display_(
          TheEgl().get_platform_display(EGL_PLATFORM_DEVICE_EXT, Handles().at(index_), nullptr)),
      context_(OpenContext(display_)) {
  if (context_ == nullptr)
    Fail(ErrorCode::kUnavailable, "it gives no OpenGL 4.5 context (EGL error {:#x})",
         TheEgl().get_error());
  // EGL's function pointers serve every context.
  static std::once_flag loaded;
  std::call_once(loaded, [] { gladLoadGL(TheEgl().get_proc_address); });
}

DeviceInfo Context::Describe() const {
  DeviceInfo info = Glance(index_);
  info.renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  info.api_version = reinterpret_cast<const char*>(glGetString(GL_VERSION));
  info.gpu = info.gpu && !info.renderer.starts_with("llvmpipe");
  // GL_EXT_memory_object has the same UUID, for drivers whose EGL lacks it.
  constexpr GLenum kDeviceUuid = 0x9597;
  const auto get = reinterpret_cast<void (*)(GLenum, GLuint, GLubyte*)>(
      TheEgl().get_proc_address("glGetUnsignedBytei_vEXT"));
  if (info.uuid.empty() && get != nullptr) {
    std::array<uint8_t, 16> uuid{};
    get(kDeviceUuid, 0, uuid.data());
    if (glGetError() == GL_NO_ERROR) info.uuid = UuidText(uuid);
  }
  return info;
}

// The display stays initialised: other contexts in the process share it.
Context::~Context() {
  TheEgl().make_current(display_, nullptr, nullptr, nullptr);
  TheEgl().destroy_context(display_, context_);
}

void CheckErrors() {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  // A driver may hold one flag for each kind of error.
  for (int kinds = 8; kinds > 0 && glGetError() != GL_NO_ERROR;) --kinds;
  if (error == GL_CONTEXT_LOST || glGetGraphicsResetStatus() != GL_NO_ERROR) throw ContextLost();
  if (error == GL_OUT_OF_MEMORY)
    Fail(ErrorCode::kResourceExhausted, "the graphics device is out of memory");
  Fail(ErrorCode::kInternal, "OpenGL error {:#x}", error);
}

}  // namespace farlight::gl

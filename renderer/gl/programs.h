#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <tuple>

#include "renderer/gl/handle.h"

namespace farlight::gl {

/// Shader files by their path from the repository's root.
using ShaderSources = std::map<std::string_view, std::string_view>;

/// Builds each variant of a program once. `#include "path"` inlines a file, at most once.
class Programs {
 public:
  /// Programs name their files from `folder`.
  Programs(const ShaderSources& sources, std::string folder)
      : sources_(sources), folder_(std::move(folder)) {}

  /// Gives the GLSL that goes before each file.
  using Defines = std::function<std::string()>;

  /// Makes the program current. `variant` is a hash of all that `defines` depends on, so that the
  /// text is made only once. The paths must outlive this object.
  void UseGraphics(std::string_view vertex, std::string_view fragment, uint64_t variant,
                   const Defines& defines);
  void UseCompute(std::string_view compute, const std::string& defines);

 private:
  using Key = std::tuple<uint64_t, std::string_view, std::string_view>;

  void Use(const Key& key, const Defines& defines);
  Program Build(const Key& key, const std::string& defines) const;
  Shader Compile(GLenum stage, std::string_view path, const std::string& defines) const;

  const ShaderSources& sources_;
  std::string folder_;
  std::map<Key, Program> programs_;
};

}  // namespace farlight::gl

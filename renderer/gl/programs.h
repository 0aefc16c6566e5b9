#pragma once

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

  /// Makes the program current. `defines` is GLSL that goes before each file.
  /// The paths must outlive this object.
  void UseGraphics(std::string_view vertex, std::string_view fragment, const std::string& defines);
  void UseCompute(std::string_view compute, const std::string& defines);

 private:
  using Key = std::tuple<std::string_view, std::string_view, std::string>;

  void Use(const Key& key);
  Program Build(const Key& key) const;
  Shader Compile(GLenum stage, std::string_view path, const std::string& defines) const;

  const ShaderSources& sources_;
  std::string folder_;
  std::map<Key, Program> programs_;
};

}  // namespace farlight::gl

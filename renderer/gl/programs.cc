#include "renderer/gl/programs.h"

#include <spdlog/spdlog.h>

#include <array>
#include <set>

#include "renderer/core/digest.h"
#include "renderer/core/error.h"
#include "renderer/core/text.h"

namespace farlight::gl {
namespace {

void Inline(const ShaderSources& sources, std::string_view path,
            std::set<std::string_view>& included, std::string& text) {
  if (!included.insert(path).second) return;
  const std::string_view directive = "#include \"";
  for (std::string_view rest = sources.at(path); !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (line.starts_with(directive)) {
      Inline(sources, line.substr(directive.size(), line.rfind('"') - directive.size()), included,
             text);
    } else if (!line.starts_with("#include <") && line != "#pragma once") {
      text.append(line).push_back('\n');
    }
  }
}

void Check(GLuint name, GLenum status, PFNGLGETSHADERIVPROC get, PFNGLGETSHADERINFOLOGPROC get_log,
           std::string_view path) {
  GLint succeeded = 0;
  get(name, status, &succeeded);
  if (succeeded != 0) return;
  std::array<char, 1000> log{};
  get_log(name, log.size(), nullptr, log.data());
  Fail(ErrorCode::kInternal, "the driver refused {}: {}", path, log.data());
}

}  // namespace

void Programs::UseGraphics(std::string_view vertex, std::string_view fragment, uint64_t variant,
                           const Defines& defines) {
  Use({variant, vertex, fragment}, defines);
}

void Programs::UseCompute(std::string_view compute, const std::string& defines) {
  Use({HashSpan<char>(defines), compute, ""}, [&] { return defines; });
}

void Programs::Use(const Key& key, const Defines& defines) {
  auto found = programs_.find(key);
  if (found == programs_.end()) found = programs_.emplace(key, Build(key, defines())).first;
  glUseProgram(found->second.name());
}

Program Programs::Build(const Key& key, const std::string& defines) const {
  const auto& [variant, first, fragment] = key;
  spdlog::debug("compiling {} {} with {}", first, fragment, Printable(defines));
  Program program(glCreateProgram());
  const auto attach = [&](const Shader& shader) { glAttachShader(program.name(), shader.name()); };
  attach(Compile(fragment.empty() ? GL_COMPUTE_SHADER : GL_VERTEX_SHADER, first, defines));
  if (!fragment.empty()) attach(Compile(GL_FRAGMENT_SHADER, fragment, defines));
  glLinkProgram(program.name());
  Check(program.name(), GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog,
        fragment.empty() ? first : fragment);
  return program;
}

Shader Programs::Compile(GLenum stage, std::string_view path, const std::string& defines) const {
  std::string text = "#version 450 core\n" + defines;
  std::set<std::string_view> included;
  const std::string whole_path = folder_ + std::string(path);
  Inline(sources_, whole_path, included, text);
  Shader shader(glCreateShader(stage));
  const char* pointer = text.c_str();
  glShaderSource(shader.name(), 1, &pointer, nullptr);
  glCompileShader(shader.name());
  Check(shader.name(), GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog, path);
  return shader;
}

}  // namespace farlight::gl

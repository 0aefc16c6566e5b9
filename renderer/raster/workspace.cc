#include "renderer/raster/workspace.h"

#include <fmt/core.h>

#include "renderer/raster/instance.h"
#include "renderer/raster/shader_sources.h"
#include "renderer/shading/albedo_table.h"

namespace farlight::raster {
namespace {

// The locations are those of surface.vert.
void DescribeVertices(GLuint array, bool shaded) {
  const auto enable = [&](GLuint location, GLuint binding) {
    glEnableVertexArrayAttrib(array, location);
    glVertexArrayAttribBinding(array, location, binding);
  };
  const auto attribute = [&](GLuint location, GLint count, GLenum type, GLuint offset,
                             GLuint binding) {
    enable(location, binding);
    glVertexArrayAttribFormat(array, location, count, type, type == GL_FLOAT ? GL_FALSE : GL_TRUE,
                              offset);
  };
  attribute(0, 3, GL_FLOAT, 0, kVertexBinding);
  if (shaded) {
    attribute(1, 3, GL_FLOAT, offsetof(Vertex, normal), kVertexBinding);
    attribute(2, 4, GL_FLOAT, offsetof(Vertex, tangent), kVertexBinding);
    attribute(3, 2, GL_FLOAT, offsetof(Vertex, uv0), kVertexBinding);
    attribute(4, 2, GL_FLOAT, offsetof(Vertex, uv1), kVertexBinding);
    attribute(5, 4, GL_UNSIGNED_SHORT, offsetof(Vertex, color), kVertexBinding);
  }
  constexpr GLuint kVectors = 7;
  for (GLuint i = 0; i < kVectors; ++i) attribute(6 + i, 4, GL_FLOAT, 16 * i, kInstanceBinding);
  enable(6 + kVectors, kInstanceBinding);
  glVertexArrayAttribIFormat(array, 6 + kVectors, 1, GL_UNSIGNED_INT, offsetof(Instance, surface));
  glVertexArrayBindingDivisor(array, kInstanceBinding, 1);
}

}  // namespace

Workspace::Workspace(bool in_driver)
    : pixels_in_driver(in_driver),
      programs(EmbeddedShaders(), "renderer/raster/shaders/"),
      albedo_table({shading::kAlbedoTableWidth, shading::kAlbedoTableHeight}, GL_RGBA32F) {
  std::ranges::copy(shading::TabulateAlbedo(),
                    static_cast<shading::LobeAlbedo*>(albedo_table.ToFill()));
  for (gl::Buffer& block : blocks) block = gl::Create<gl::Buffer>(glCreateBuffers);
  DescribeVertices(shaded_vertices.name(), true);
  DescribeVertices(welded_vertices.name(), false);
}

std::string Define(std::string_view name, int value) {
  return fmt::format("#define {} {}\n", name, value);
}

}  // namespace farlight::raster

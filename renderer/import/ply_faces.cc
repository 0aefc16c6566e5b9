#include "renderer/import/ply_faces.h"

#include <algorithm>
#include <bit>
#include <sstream>

#include "renderer/core/error.h"
#include "renderer/import/ply_header.h"
#include "renderer/shading/color.h"

namespace farlight {
namespace {

bool IsReal(const std::string& type) { return type.starts_with("float") || type == "double"; }

size_t BytesOf(const std::string& type) {
  if (type == "double" || type == "float64") return 8;
  if (type.ends_with("char") || type.ends_with("int8")) return 1;
  return type.ends_with("short") || type.ends_with("int16") ? 2 : 4;
}

class Body {
 public:
  Body(std::string_view bytes, std::string format)
      : stream_(std::string(bytes)), format_(std::move(format)) {}

  // Integers are taken as unsigned, as those that matter are.
  double Read(const std::string& type) {
    double value = 0;
    if (format_ == "ascii") {
      stream_ >> value;
    } else {
      std::array<char, 8> bytes{};
      const auto size = static_cast<std::streamsize>(BytesOf(type));
      stream_.read(bytes.data(), size);
      if (format_ == "binary_big_endian") std::reverse(bytes.begin(), bytes.begin() + size);
      const auto word = std::bit_cast<uint64_t>(bytes);
      value = !IsReal(type) ? static_cast<double>(word)
              : size == 8   ? std::bit_cast<double>(word)
                            : std::bit_cast<float>(static_cast<uint32_t>(word));
    }
    if (!stream_) Reject("it is damaged or cut short before the end of its faces");
    return value;
  }

 private:
  std::istringstream stream_;
  std::string format_;
};

struct PaintedFace {
  std::vector<double> corners;
  std::array<uint16_t, 4> color = Vertex().color;
};

void ReadRow(Body& body, const PlyFile::Element& element, PaintedFace& face) {
  constexpr std::array<std::string_view, 3> kChannels{"red", "green", "blue"};
  face.corners.clear();
  for (const auto& [count_type, type, name] : element.properties) {
    const double count = count_type.empty() ? 1 : body.Read(count_type);
    for (uint64_t i = 0; static_cast<double>(i) < count; ++i) {
      const double value = body.Read(type);
      if (name.starts_with("vertex_ind")) face.corners.push_back(value);
      const size_t channel = std::ranges::find(kChannels, name) - kChannels.begin();
      if (channel == kChannels.size()) continue;
      const double white = IsReal(type) ? 1 : BytesOf(type) == 2 ? 0xffff : 0xff;
      face.color[channel] =
          ColorChannel(shading::LinearFromSrgb(static_cast<float>(value / white)));
    }
  }
  std::ranges::sort(face.corners);
}

}  // namespace

void PaintPlyFaces(std::string_view file, MeshData& mesh) {
  const PlyFile ply = ReadPlyHeader(file);
  const auto faces = std::ranges::find(ply.elements, "face", &PlyFile::Element::name);
  if (mesh.has_colors || faces == ply.elements.end() ||
      !std::ranges::contains(faces->properties, "red", &PlyFile::Property::name))
    return;
  Body body(ply.body, ply.format);
  std::vector<Vertex> painted;
  PaintedFace face;
  const auto next_is_in_face = [&] {
    return painted.size() < mesh.indices.size() &&
           std::ranges::all_of(
               std::span(mesh.indices).subspan(painted.size(), 3),
               [&](double index) { return std::ranges::binary_search(face.corners, index); });
  };
  for (const PlyFile::Element& element : std::span(ply.elements.begin(), faces + 1)) {
    for (uint64_t row = 0; row < element.count; ++row) {
      ReadRow(body, element, face);
      for (size_t corners = face.corners.size(); corners > 2 && next_is_in_face(); --corners) {
        for (const uint32_t index : std::span(mesh.indices).subspan(painted.size(), 3))
          painted.emplace_back(mesh.vertices[index]).color = face.color;
      }
    }
  }
  if (painted.size() != mesh.indices.size()) Reject("its faces do not match its header");
  mesh.vertices = std::move(painted);
  for (uint32_t i = 0; i < mesh.indices.size(); ++i) mesh.indices[i] = i;
  mesh.has_colors = true;
}

}  // namespace farlight

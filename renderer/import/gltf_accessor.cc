#include "renderer/import/gltf_accessor.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "renderer/core/flag_limits.h"
#include "renderer/core/limits.h"

namespace farlight {
namespace {

struct Layout {
  int view = -1;
  size_t offset = 0;
  int component_type = 0;
  bool normalized = false;
  size_t count = 0;
  size_t width = 0;
};

template <typename Stored, typename T>
std::vector<T> ReadAs(const tinygltf::Model& model, const Layout& layout) {
  const std::string_view bytes = BufferViewBytes(model, layout.view);
  const size_t element = sizeof(Stored) * layout.width;
  const size_t stride = std::max(model.bufferViews[layout.view].byteStride, element);
  const size_t end = layout.count == 0 ? 0 : layout.offset + (layout.count - 1) * stride + element;
  if (end > bytes.size()) {
    Reject("it ends at byte {} of bufferViews[{}], which has {}", end, layout.view, bytes.size());
  }
  std::vector<T> values(layout.count * layout.width);
  for (size_t i = 0; i < layout.count; ++i) {
    for (size_t k = 0; k < layout.width; ++k) {
      Stored stored{};
      std::memcpy(&stored, &bytes[layout.offset + i * stride + k * sizeof(Stored)], sizeof(Stored));
      values[i * layout.width + k] = static_cast<T>(+stored);
    }
  }
  if constexpr (std::is_floating_point_v<T> && std::is_integral_v<Stored>) {
    const auto largest = static_cast<T>(std::numeric_limits<Stored>::max());
    if (layout.normalized) {
      for (T& value : values) value = std::max<T>(value / largest, -1);
    }
  }
  return values;
}

template <typename T>
std::vector<T> Read(const tinygltf::Model& model, const Layout& layout) {
  const int type = layout.component_type;
  if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE) return ReadAs<uint8_t, T>(model, layout);
  if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT) return ReadAs<uint16_t, T>(model, layout);
  if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT) return ReadAs<uint32_t, T>(model, layout);
  if constexpr (std::is_floating_point_v<T>) {
    if (type == TINYGLTF_COMPONENT_TYPE_BYTE) return ReadAs<int8_t, T>(model, layout);
    if (type == TINYGLTF_COMPONENT_TYPE_SHORT) return ReadAs<int16_t, T>(model, layout);
    if (type == TINYGLTF_COMPONENT_TYPE_FLOAT) return ReadAs<float, T>(model, layout);
  }
  Reject("componentType {} is not allowed here", type);
}

template <typename T>
void ApplySparse(const tinygltf::Model& model, const tinygltf::Accessor& accessor,
                 AccessorData<T>& data) {
  const auto& sparse = accessor.sparse;
  const auto count = static_cast<size_t>(sparse.count);
  const auto targets = Read<uint32_t>(
      model, {sparse.indices.bufferView, static_cast<size_t>(sparse.indices.byteOffset),
              sparse.indices.componentType, false, count, 1});
  const auto values =
      Read<T>(model, {sparse.values.bufferView, static_cast<size_t>(sparse.values.byteOffset),
                      accessor.componentType, accessor.normalized, count, data.width});
  for (size_t i = 0; i < count; ++i) {
    if (targets[i] >= data.count)
      Reject("index {} is {}, but count is {}", i, targets[i], data.count);
    std::copy_n(&values[i * data.width], data.width, &data.values[targets[i] * data.width]);
  }
}

}  // namespace

std::string_view BufferViewBytes(const tinygltf::Model& model, int index) {
  const tinygltf::BufferView& view = Element(model.bufferViews, index, "bufferViews");
  const std::vector<uint8_t>& buffer = Element(model.buffers, view.buffer, "buffers").data;
  if (view.byteOffset + view.byteLength > buffer.size()) {
    Reject("bufferViews[{}] ends at byte {} of buffers[{}], which has {}", index,
           view.byteOffset + view.byteLength, view.buffer, buffer.size());
  }
  return {reinterpret_cast<const char*>(buffer.data()) + view.byteOffset, view.byteLength};
}

template <typename T>
AccessorData<T> ReadAccessor(const tinygltf::Model& model, int index) {
  const tinygltf::Accessor& accessor = Element(model.accessors, index, "accessors");
  return At(fmt::format("accessors[{}]", index), [&] {
    limits::triangles.Check(accessor.count / 3, "its count stands for {} triangles");
    AccessorData<T> data{
        accessor.count, static_cast<size_t>(tinygltf::GetNumComponentsInType(accessor.type)), {}};
    if (accessor.bufferView >= 0) {
      data.values =
          Read<T>(model, {accessor.bufferView, accessor.byteOffset, accessor.componentType,
                          accessor.normalized, data.count, data.width});
    }
    data.values.resize(data.count * data.width);
    if (accessor.sparse.isSparse) At("sparse", [&] { ApplySparse(model, accessor, data); });
    return data;
  });
}

AccessorData<float> ReadFiniteAccessor(const tinygltf::Model& model, int index) {
  AccessorData<float> data = ReadAccessor<float>(model, index);
  for (const float value : data.values) {
    if (!(std::abs(value) <= limits::kMagnitude))
      Reject("accessors[{}] holds {}; it must be finite and at most {:g} in size", index, value,
             limits::kMagnitude);
  }
  return data;
}

template AccessorData<float> ReadAccessor(const tinygltf::Model&, int);
template AccessorData<uint32_t> ReadAccessor(const tinygltf::Model&, int);

}  // namespace farlight

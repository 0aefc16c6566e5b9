// Checked reads from a tinygltf model, which itself checks almost no index or range.
#pragma once

#include <tiny_gltf.h>

#include <cstdint>
#include <string_view>
#include <vector>

#include "renderer/core/error.h"

namespace farlight {

/// Returns `list[index]`, or throws an Error that names the list.
template <typename T>
const T& Element(const std::vector<T>& list, int index, std::string_view name) {
  if (index < 0 || static_cast<size_t>(index) >= list.size()) {
    Reject("it refers to {}[{}], but there are {}", name, index, list.size());
  }
  return list[index];
}

std::string_view BufferViewBytes(const tinygltf::Model& model, int index);

template <typename T>
struct AccessorData {
  size_t count = 0;
  size_t width = 0;  ///< Components in an element.
  std::vector<T> values;
};

/// Reads an accessor of any layout, sparse or not, with normalised integers scaled.
/// T is float or uint32_t.
template <typename T>
AccessorData<T> ReadAccessor(const tinygltf::Model& model, int index);

/// The same, and throws Error unless each number is finite and within bounds.
AccessorData<float> ReadFiniteAccessor(const tinygltf::Model& model, int index);

}  // namespace farlight

#pragma once

#include <tiny_gltf.h>

#include <algorithm>
#include <array>
#include <string>

#include "renderer/core/error.h"

namespace farlight {

/// One extension of a glTF object. If the object lacks it, every key is absent.
class GltfExtension {
 public:
  GltfExtension(const tinygltf::ExtensionMap& extensions, const std::string& name) : name_(name) {
    if (extensions.contains(name)) value_ = extensions.at(name);
  }

  bool Has(const std::string& key) const { return value_.Has(key); }

  GltfExtension Inner(const std::string& key) const {
    return {Has(key) ? tinygltf::ExtensionMap{{name_, value_.Get(key)}} : tinygltf::ExtensionMap(),
            name_};
  }

  double Number(const std::string& key, double otherwise) const {
    return Has(key) ? NumberIn(value_.Get(key), key) : otherwise;
  }

  int Index(const std::string& key, int otherwise) const {
    return static_cast<int>(std::clamp<double>(Number(key, otherwise), -1, INT32_MAX));
  }

  template <size_t kCount>
  std::array<double, kCount> Numbers(const std::string& key,
                                     std::array<double, kCount> numbers) const {
    if (!Has(key)) return numbers;
    const tinygltf::Value& list = value_.Get(key);
    if (list.ArrayLen() != kCount) Reject("{}.{}: expected {} numbers", name_, key, kCount);
    for (size_t i = 0; i < kCount; ++i) numbers[i] = NumberIn(list.Get(static_cast<int>(i)), key);
    return numbers;
  }

 private:
  double NumberIn(const tinygltf::Value& value, const std::string& key) const {
    if (!value.IsNumber()) Reject("{}.{}: expected a number", name_, key);
    return value.GetNumberAsDouble();
  }

  std::string name_;
  tinygltf::Value value_;
};

}  // namespace farlight

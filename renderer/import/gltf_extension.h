#pragma once

#include <tiny_gltf.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "renderer/core/error.h"
#include "renderer/core/limits.h"

namespace farlight {

inline float Bounded(double value) {
  return static_cast<float>(std::clamp(value, -limits::kMagnitude, limits::kMagnitude));
}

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

  std::vector<GltfExtension> List(const std::string& key) const {
    std::vector<GltfExtension> list;
    for (size_t i = 0; Has(key) && i < value_.Get(key).ArrayLen(); ++i)
      list.emplace_back(tinygltf::ExtensionMap{{name_, value_.Get(key).Get(static_cast<int>(i))}},
                        name_);
    return list;
  }

  /// Whether it is a list that holds this number.
  bool Holds(const std::string& key, double number) const {
    for (size_t i = 0; Has(key) && i < value_.Get(key).ArrayLen(); ++i) {
      if (NumberIn(value_.Get(key).Get(static_cast<int>(i)), key) == number) return true;
    }
    return false;
  }

  std::string Text(const std::string& key) const {
    return Has(key) ? value_.Get(key).Get<std::string>() : "";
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

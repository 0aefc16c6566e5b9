#pragma once

#include <filesystem>
#include <map>

#include "renderer/core/files.h"
#include "renderer/core/json.h"

namespace farlight::farm {

/// Writes annotations.json in COCO's format for instances. Each label but 0 is a category.
class CocoWriter {
 public:
  /// `categories` has labels by their names. Others take the name of their first object.
  CocoWriter(std::filesystem::path out, const Json& categories);

  /// Takes a view of the manifest, and the path of its picture. It is left out unless it has the
  /// outputs `instance`, as PNG or npy, and `objects`.
  void Add(const Json& view, const std::string& picture);

  /// Returns how many pictures it describes. With none, it writes nothing.
  size_t Finish();

 private:
  std::filesystem::path out_;
  AtomicFile file_;
  std::string images_;
  std::map<uint32_t, std::string> names_;
  size_t image_count_ = 0;
  size_t annotation_count_ = 0;
};

}  // namespace farlight::farm

#pragma once

#include <map>
#include <string>

#include "farlight/v1/service.pb.h"

namespace farlight::farm {

using Files = google::protobuf::Map<std::string, v1::File>;

/// The same for equal messages, whatever the order of their maps.
std::string DigestOfMessage(const google::protobuf::Message& message);
std::string DigestOfFiles(const Files& files);

bool OnlyPoses(const v1::Edit& edit);

/// Follows a scene through its edits. A pose that has been replaced no longer counts, so changing
/// one line of a steps file leaves the digests of the later ones.
class InputDigest {
 public:
  explicit InputDigest(const Files& scene_files)
      : settled_(DigestOfFiles(scene_files) + FARLIGHT_VERSION) {}

  void Add(const v1::Edit& edit, const Files& files);
  std::string With(std::string_view more) const;

 private:
  std::string settled_;
  std::map<std::string, uint64_t> poses_;  // Since the last edit that did more than move things.
  uint64_t pose_sum_ = 0;
};

}  // namespace farlight::farm

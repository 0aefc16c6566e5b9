#include "client/farm/input_digest.h"

#include <fmt/core.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include "renderer/core/digest.h"

namespace farlight::farm {

std::string DigestOfMessage(const google::protobuf::Message& message) {
  std::string bytes;
  {
    google::protobuf::io::StringOutputStream stream(&bytes);
    google::protobuf::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);
    message.SerializeToCodedStream(&coded);
  }
  return DigestOf(bytes);
}

std::string DigestOfFiles(const Files& files) {
  v1::SceneSource holder;
  *holder.mutable_files() = files;
  return DigestOfMessage(holder);
}

bool OnlyPoses(const v1::Edit& edit) {
  return edit.add().ByteSizeLong() == 0 && edit.change().ByteSizeLong() == 0 &&
         edit.remove().empty() && !edit.remove_environment() && edit.vertices().empty();
}

void InputDigest::Add(const v1::Edit& edit, const Files& files) {
  if (!OnlyPoses(edit)) {
    settled_ = With(DigestOfMessage(edit) + DigestOfFiles(files));
    poses_.clear();
    pose_sum_ = 0;
    return;
  }
  for (const auto& [name, pose] : edit.poses()) {
    const std::string bytes = pose.SerializeAsString();
    const uint64_t hash =
        HashBytes(bytes.data(), bytes.size(), HashBytes(name.data(), name.size(), 0));
    pose_sum_ += hash - std::exchange(poses_[name], hash);
  }
}

std::string InputDigest::With(std::string_view more) const {
  return DigestOf(fmt::format("{} {} {}", settled_, pose_sum_, more));
}

}  // namespace farlight::farm

#include "server/wire/rendering.h"

#include <algorithm>

#include "renderer/core/text.h"
#include "renderer/scene/lens.h"
#include "server/wire/camera.h"
#include "server/wire/pose.h"

namespace farlight::wire {
namespace {

constexpr size_t kMessageBytes = (4 << 20) - 4096;
constexpr size_t kChunkBytes = 1 << 20;

void WriteFrame(EncodedFrame& encoded, v1::Frame& frame) {
  const Shot& shot = encoded.shot;
  std::vector<std::string>& images = encoded.images;
  const Camera& camera = shot.view.camera;
  frame.set_camera(shot.camera);
  frame.set_width(camera.size.width);
  frame.set_height(camera.size.height);
  frame.set_samples(encoded.samples);
  frame.set_progress(encoded.progress);
  frame.set_exposure(encoded.exposure);
  WritePose(shot.view.world_from_camera, *frame.mutable_pose());
  const Lens lens(camera);
  frame.set_projection(std::string(NameOf(camera.projection)));
  frame.set_depth_is_distance(lens.depth_is_distance());
  if (!camera.distortion.empty()) WriteDistortion(camera, *frame.mutable_distortion());
  WriteIntrinsics(lens.intrinsics(), *frame.mutable_intrinsics());
  for (size_t i = 0; i < images.size(); ++i) {
    const OutputTraits& traits = kOutputTraits[shot.encodings[i].output];
    v1::Image& image = *frame.add_images();
    image.set_output(std::string(traits.name));
    image.set_format(std::string(NameOf(shot.encodings[i].format)));
    image.set_dtype(std::string(traits.dtype));
    image.set_channels(traits.channels);
    image.set_size(images[i].size());
    image.set_data(std::move(images[i]));
  }
}

}  // namespace

void WriteFrames(EncodedFrames frames, v1::Rendering& rendering) {
  rendering.set_time(frames.time);
  rendering.set_scene_version(frames.scene_version);
  for (EncodedFrame& frame : frames.frames) WriteFrame(frame, *rendering.add_frames());
  v1::Timing& timing = *rendering.mutable_timing();
  timing.set_queue_ms(frames.timing.queue);
  timing.set_draw_ms(frames.timing.draw);
  timing.set_readback_ms(frames.timing.readback);
  timing.set_encode_ms(frames.timing.encode);
}

void WriteError(const Error& error, v1::Rendering& rendering) {
  rendering.mutable_error()->set_code(static_cast<int>(error.code()));
  rendering.mutable_error()->set_message(Printable(error.what()));
}

bool SendInChunks(v1::Rendering rendering, const std::function<bool(const v1::Rendering&)>& send) {
  if (rendering.ByteSizeLong() <= kMessageBytes) return send(rendering);
  std::vector<v1::Chunk> wholes;
  for (int frame = 0; frame < rendering.frames_size(); ++frame) {
    for (int image = 0; image < rendering.frames(frame).images_size(); ++image) {
      v1::Chunk& whole = wholes.emplace_back();
      whole.set_frame(frame);
      whole.set_image(image);
      whole.mutable_data()->swap(
          *rendering.mutable_frames(frame)->mutable_images(image)->mutable_data());
    }
  }
  rendering.set_continued(!wholes.empty());
  if (!send(rendering)) return false;
  v1::Rendering part;
  for (const v1::Chunk& whole : wholes) {
    const std::string& data = whole.data();
    for (size_t offset = 0; offset < data.size(); offset += kChunkBytes) {
      part.mutable_chunk()->set_frame(whole.frame());
      part.mutable_chunk()->set_image(whole.image());
      part.mutable_chunk()->mutable_data()->assign(data, offset, kChunkBytes);
      part.set_continued(&whole != &wholes.back() || offset + kChunkBytes < data.size());
      if (!send(part)) return false;
    }
  }
  return true;
}

}  // namespace farlight::wire

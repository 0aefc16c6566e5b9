#include "renderer/import/exr_decoder.h"

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <ImfThreading.h>

#include "renderer/core/error.h"
#include "renderer/core/machine.h"
#include "renderer/core/text.h"

namespace farlight {
namespace {

// This interface turns luminance and chroma into colour, but has only half floats.
void ReadChroma(Imf::IStream& stream, Bitmap& bitmap) {
  stream.seekg(0);
  Imf::RgbaInputFile file(stream);
  const Imath::Box2i& window = file.dataWindow();
  std::vector<Imf::Rgba> halves(bitmap.floats.size());
  file.setFrameBuffer(Imf::ComputeBasePointer(halves.data(), window), 1, bitmap.size.width);
  file.readPixels(window.min.y, window.max.y);
  for (size_t i = 0; i < halves.size(); ++i)
    bitmap.floats[i] = Eigen::Array4f(halves[i].r, halves[i].g, halves[i].b, halves[i].a);
}

}  // namespace

Bitmap DecodeExr(std::string_view bytes) try {
  Imf::setGlobalThreadCount(CpuBudget());
  Imf::StdISStream stream;
  stream.str(std::string(bytes));
  Imf::InputFile file(stream);
  const Imath::Box2i& window = file.header().dataWindow();
  const auto has = [&](const char* name) {
    return file.header().channels().findChannel(name) != nullptr;
  };
  Bitmap bitmap{CheckedExtent(int64_t{window.max.x} - window.min.x + 1,
                              int64_t{window.max.y} - window.min.y + 1)};
  bitmap.floats.resize(bitmap.size.area());
  const bool grey = !has("R") && !has("G") && !has("B");
  if (grey && !has("Y")) Reject("the EXR has no channel named R, G, B or Y");
  if (grey && has("RY")) {
    ReadChroma(stream, bitmap);
  } else {
    Imf::FrameBuffer frame;
    for (int i = 0; i < 4; ++i) {
      frame.insert(std::string(1, (grey ? "YGBA" : "RGBA")[i]),
                   Imf::Slice::Make(Imf::FLOAT, &bitmap.floats[0][i], window,
                                    sizeof(Eigen::Array4f), 0, 1, 1, i == 3 ? 1 : 0));
    }
    file.setFrameBuffer(frame);
    file.readPixels(window.min.y, window.max.y);
    for (Eigen::Array4f& pixel : bitmap.floats) {
      if (grey) pixel[1] = pixel[2] = pixel[0];
    }
  }
  // An infinity is a sun that overflowed a half float.
  for (Eigen::Array4f& pixel : bitmap.floats)
    pixel = (pixel > 0).select((pixel < INFINITY).select(pixel, HALF_MAX), 0).eval();
  return bitmap;
} catch (const Iex::BaseExc& error) {
  Reject("the EXR is damaged: {}", Printable(error.what(), 200));
}

}  // namespace farlight

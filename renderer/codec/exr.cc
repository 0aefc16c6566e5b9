#include "renderer/codec/exr.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

namespace farlight {

std::string EncodeExr(const Image& image, const OutputTraits& traits) {
  const Imf::PixelType type = traits.dtype == "float32" ? Imf::FLOAT : Imf::UINT;
  Imf::Header header(image.size.width, image.size.height);
  header.compression() = Imf::NO_COMPRESSION;
  Imf::FrameBuffer pixels;
  for (int i = 0; i < traits.channels; ++i) {
    const std::string name(1, traits.channels == 1 ? 'Y' : "RGB"[i]);
    header.channels().insert(name, Imf::Channel(type));
    pixels.insert(name, Imf::Slice::Make(type, image.samples<float>() + i, header.dataWindow(),
                                         BytesPerPixel(image.format)));
  }
  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header);
    file.setFrameBuffer(pixels);
    file.writePixels(image.size.height);
  }
  return stream.str();
}

}  // namespace farlight

#include "renderer/codec/tiff.h"

#include <tiffio.h>

#include <sstream>
#include <tiffio.hxx>

#include "renderer/core/error.h"

namespace farlight {

std::string EncodeTiff(Extent size, const OutputTraits& traits, std::string samples) {
  std::ostringstream file;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFStreamOpen("frame", &file), TIFFClose);
  if (!tiff) Fail(ErrorCode::kInternal, "libtiff could not start a file");
  const auto set = [&](uint32_t tag, auto... values) { TIFFSetField(tiff.get(), tag, values...); };
  set(TIFFTAG_IMAGEWIDTH, size.width);
  set(TIFFTAG_IMAGELENGTH, size.height);
  set(TIFFTAG_ROWSPERSTRIP, size.height);
  set(TIFFTAG_SAMPLESPERPIXEL, traits.channels);
  set(TIFFTAG_BITSPERSAMPLE, traits.dtype == "uint8" ? 8 : 32);
  set(TIFFTAG_SAMPLEFORMAT, traits.dtype == "float32" ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
  set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  set(TIFFTAG_PHOTOMETRIC, traits.channels >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
  const uint16_t last = traits.channels == 4 ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED;
  if (traits.channels % 2 == 0) set(TIFFTAG_EXTRASAMPLES, 1, &last);
  if (TIFFWriteRawStrip(tiff.get(), 0, samples.data(), static_cast<tmsize_t>(samples.size())) < 0)
    Fail(ErrorCode::kInternal, "libtiff could not write the samples");
  tiff.reset();
  return std::move(file).str();
}

}  // namespace farlight

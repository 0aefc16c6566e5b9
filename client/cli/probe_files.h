#pragma once

#include <string>

#include "renderer/import/probe.h"

namespace farlight::cli {

struct ProbeFile {
  Radiances image;
  ProbeLayout layout;
};

ProbeFile ReadProbe(const std::string& path, ProbeLayout layout);

/// As the name's ending says. PNG and JPEG are sRGB, and clip at 1.
void WriteImage(const std::string& path, const Radiances& image);

}  // namespace farlight::cli

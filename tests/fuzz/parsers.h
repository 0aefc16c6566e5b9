#pragma once

#include <string_view>

namespace farlight::test {

/// Gives bytes to one of our parsers: scene, steps, job, form, drake, profile, calibration or gltf.
/// It must return or throw Error.
void Parse(std::string_view parser, std::string_view bytes);

}  // namespace farlight::test

// What the objects do to a photograph, from the light layers of the stages.
#pragma once

#include <array>

#include "renderer/composite/stages.h"
#include "renderer/scene/view.h"

namespace farlight::composite {

/// The picture is `own` + `clear` times what lies behind.
struct Overlay {
  Image own;    ///< A light layer, whose coverage is that of the objects.
  Image clear;  ///< For each channel.
};

/// What lies behind the objects, at the camera's size.
struct Backdrop {
  Image pixels;
  bool displayed = false;  ///< As in a Plate.
  bool lit = true;         ///< False for the `background`, which has no radiance.
};

/// The plate if there is one; else `sky`, the backdrop stage's layer, if it has pixels; else the
/// background.
Backdrop BackdropOf(const View& view, const Image& sky);

/// Without catchers, only the whole stage need have pixels.
Overlay Differ(const std::array<Image, kStageCount>& stages);

/// As a light layer.
Image RadianceOf(const Overlay& overlay, const Backdrop& backdrop, double exposure);

}  // namespace farlight::composite

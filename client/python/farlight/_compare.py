"""Sheets of pictures, side by side."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import numpy.typing as npt
lazy from PIL import Image, ImageDraw, ImageFont

_CAPTION = 22


def changed(scene: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Each key of `changes` replaces the scene's, but settings are merged. None removes a key."""
    merged = {
        **scene,
        **changes,
        "settings": {**scene.get("settings", {}), **changes.get("settings", {})},
    }
    return {key: value for key, value in merged.items() if value is not None}


def sheet(pictures: Mapping[str, npt.NDArray[np.uint8]], columns: int) -> Image.Image:
    height = max(picture.shape[0] for picture in pictures.values()) + _CAPTION
    width = max(picture.shape[1] for picture in pictures.values())
    rows = -(-len(pictures) // columns)
    page = Image.new("RGB", (width * min(columns, len(pictures)), height * rows), "white")
    font = ImageFont.load_default(14)
    for index, (caption, picture) in enumerate(pictures.items()):
        left, top = index % columns * width, index // columns * height
        page.paste(Image.fromarray(picture), (left, top + _CAPTION))
        ImageDraw.Draw(page).text((left + 4, top + 3), caption, "black", font)
    return page

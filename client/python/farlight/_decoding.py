"""From an image as it travelled to an array."""

import importlib
import io
from typing import Any

import numpy as np
import numpy.typing as npt
lazy from PIL import Image

from .v1 import service_pb2 as pb


def linear_from_srgb(srgb: npt.NDArray[Any]) -> npt.NDArray[Any]:
    return np.asarray(np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4))


def _reader(module: str, image: pb.Image) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise ImportError(
            f"decoding {image.output}.{image.format} needs `pip install {module}`; "
            "frame.encoded() gives the file's bytes without it"
        ) from None


def _from_picture(image: pb.Image) -> npt.NDArray[Any]:
    levels = np.array(Image.open(io.BytesIO(image.data)))
    if image.output == "depth":
        return np.asarray(np.where(levels == 65535, np.inf, levels / 1000))
    if image.output == "normal":
        empty = (levels == 128).all(-1, keepdims=True)
        return np.asarray(np.where(empty, 0, levels / 127.5 - 1))
    if image.output == "albedo":
        return linear_from_srgb(levels / 255)
    return levels


def decode(image: pb.Image, width: int, height: int) -> npt.NDArray[Any]:
    if image.format == "raw":
        samples = np.frombuffer(image.data, image.dtype).copy()
    elif image.format == "npy":
        samples = np.load(io.BytesIO(image.data))
    elif image.format == "tiff":
        samples = _reader("tifffile", image).imread(io.BytesIO(image.data))
    elif image.format == "exr":
        file = _reader("OpenEXR", image).File(io.BytesIO(image.data), separate_channels=True)
        names = "Y" if image.channels == 1 else "RGB"[: image.channels]
        samples = np.stack([file.channels()[name].pixels for name in names], axis=-1)
    else:
        samples = _from_picture(image)
    shape = (height, width, image.channels)[: 2 if image.channels == 1 else 3]
    return samples.astype(image.dtype, copy=False).reshape(shape)

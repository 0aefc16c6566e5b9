"""What a step returns."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import numpy.typing as npt

from ._errors import error_for
from .v1 import service_pb2 as pb


@dataclass(frozen=True)
class Intrinsics:
    """In pixels, with the centre of the top-left pixel at (0, 0)."""

    fx: float
    fy: float
    cx: float
    cy: float

    @property
    def matrix(self) -> npt.NDArray[np.float64]:
        """OpenCV's 3x3 camera matrix."""
        return np.array([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1]], np.float64)


@dataclass(frozen=True)
class Timing:
    """Where the server's time went."""

    queue_ms: float
    draw_ms: float
    readback_ms: float
    encode_ms: float


class Frame:
    """What one camera saw. Images are decoded when they are first read."""

    def __init__(self, message: pb.Frame) -> None:
        self._message = message
        self.camera: str = message.camera
        self.width: int = message.width
        self.height: int = message.height
        self.exposure: float = message.exposure

    def __repr__(self) -> str:
        return f"<Frame {self.camera!r} {self.width}x{self.height} {', '.join(self.outputs)}>"

    @property
    def outputs(self) -> list[str]:
        """The images that it holds, such as "color.jpg" and "depth.raw"."""
        return [f"{image.output}.{image.format}" for image in self._message.images]

    @cached_property
    def color(self) -> npt.NDArray[np.uint8]:
        """Height x width x 3, sRGB."""
        return self._decode("color")

    @cached_property
    def radiance(self) -> npt.NDArray[np.float32]:
        """Height x width x 3, linear, in cd/m^2."""
        return self._decode("radiance")

    @cached_property
    def depth(self) -> npt.NDArray[np.float32]:
        """Height x width: camera-frame z in metres. 0 is too near; inf is too far or nothing."""
        depth = self._decode("depth")
        if depth.dtype == np.float32:
            return depth
        return np.where(depth == 65535, np.inf, depth / 1000).astype(np.float32)

    @cached_property
    def label(self) -> npt.NDArray[np.uint32]:
        """Height x width; 0 where there is none."""
        return self._decode("label").astype(np.uint32, copy=False)

    @cached_property
    def intrinsics(self) -> Intrinsics:
        k = self._message.intrinsics
        return Intrinsics(k.fx, k.fy, k.cx, k.cy)

    @cached_property
    def pose(self) -> npt.NDArray[np.float64]:
        """The 4x4 transform from the camera's frame to the world."""
        q = self._message.pose.quaternion
        cross = np.array([[0, -q.z, q.y], [q.z, 0, -q.x], [-q.y, q.x, 0]])
        matrix = np.eye(4)
        matrix[:3, :3] += 2 * (q.w * cross + cross @ cross)
        matrix[:3, 3] = self._message.pose.position
        return matrix

    def encoded(self, name: str) -> bytes:
        """An image as it travelled, such as the file's bytes for "color.jpg"."""
        return self._image(name).data

    def _image(self, name: str) -> pb.Image:
        output, _, form = name.lower().replace(".jpeg", ".jpg").partition(".")
        images = [
            image
            for image in self._message.images
            if image.output == output and form in ("", image.format)
        ]
        if not images:
            raise LookupError(f"{name!r} is not among this frame's outputs, {self.outputs}")
        # If it came in several formats, the most exact one.
        return min(images, key=lambda image: (image.format == "jpg", image.format == "png"))

    def _decode(self, output: str) -> npt.NDArray[Any]:
        image = self._image(output)
        if image.format == "raw":
            shape = (self.height, self.width, image.channels)[: 2 if image.channels == 1 else 3]
            return np.frombuffer(image.data, image.dtype).reshape(shape).copy()
        if image.format == "npy":
            array: npt.NDArray[Any] = np.load(io.BytesIO(image.data))
            return array
        from PIL import Image  # Slow to import, and not needed for raw images.

        return np.array(Image.open(io.BytesIO(image.data)))


class Frames(Mapping[str, Frame]):
    """The frames of one scene version, by the name of the camera."""

    def __init__(self, rendering: pb.Rendering) -> None:
        if rendering.HasField("error"):
            raise error_for(rendering.error.code, rendering.error.message)
        self._frames = {frame.camera: Frame(frame) for frame in rendering.frames}
        self._timing = rendering.timing
        self.sequence: int = rendering.sequence
        self.time: float = rendering.time
        self.scene_version: int = rendering.scene_version

    @property
    def timing(self) -> Timing:
        timing = self._timing
        return Timing(timing.queue_ms, timing.draw_ms, timing.readback_ms, timing.encode_ms)

    def __getitem__(self, camera: str) -> Frame:
        return self._frames[camera]

    def __iter__(self) -> Iterator[str]:
        return iter(self._frames)

    def __len__(self) -> int:
        return len(self._frames)

    def __repr__(self) -> str:
        return f"<Frames of version {self.scene_version}: {list(self.values())}>"

"""What a step returns."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import numpy.typing as npt

from ._decoding import decode
from ._errors import error_for
from ._lens import Intrinsics, rays
from ._previews import PREVIEWS
from .v1 import scene_pb2
from .v1 import service_pb2 as pb


def matrix_of(pose: scene_pb2.Pose) -> npt.NDArray[np.float64]:
    """Of a pose as the server writes it."""
    q = pose.quaternion
    cross = np.array([[0, -q.z, q.y], [q.z, 0, -q.x], [-q.y, q.x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] += 2 * (q.w * cross + cross @ cross)
    matrix[:3, 3] = pose.position
    return matrix


@dataclass(frozen=True)
class SeenObject:
    """An object that is in view, even if others hide it."""

    instance: int
    label: int
    pixels: int
    visible_fraction: float
    """Of the pixels that would show it if it were alone."""
    box: tuple[int, int, int, int] | None
    """Left, top, width and height of its pixels."""
    camera_from_object: npt.NDArray[np.float64]
    world_from_object: npt.NDArray[np.float64]
    box_3d_center: npt.NDArray[np.float64]
    """In the object's frame, and so is the size."""
    box_3d_size: npt.NDArray[np.float64]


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
        self.samples: float = message.samples
        """From the path engine, the mean number of paths for each pixel."""
        self.progress: float = message.progress
        """1, unless a watcher is still refining this frame."""
        self.projection: str = message.projection
        """One of pinhole, fisheye, orthographic and panorama."""
        self.depth_is_distance: bool = message.depth_is_distance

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
        """Height x width, in metres. 0 is too near; inf is too far or nothing."""
        return self._decode("depth")

    @cached_property
    def label(self) -> npt.NDArray[np.uint32]:
        """Height x width; 0 where there is none."""
        return self._decode("label")

    @cached_property
    def instance(self) -> npt.NDArray[np.uint32]:
        """Height x width: a key of `names`, or 0 where there is no object."""
        return self._decode("instance")

    @cached_property
    def normal(self) -> npt.NDArray[np.float32]:
        """Height x width x 3, in the camera's frame; 0 where there is no surface."""
        return self._decode("normal")

    @cached_property
    def albedo(self) -> npt.NDArray[np.float32]:
        """Height x width x 3: linear base colour."""
        return self._decode("albedo")

    @cached_property
    def flow(self) -> npt.NDArray[np.float32]:
        """Height x width x 2: pixels right and down to each point's place under `flow_poses`."""
        return self._decode("flow")

    @cached_property
    def irradiance(self) -> npt.NDArray[np.float32]:
        """Height x width x 3: the light that reaches the surface, in lux."""
        return self._decode("irradiance")

    @cached_property
    def false_color(self) -> npt.NDArray[np.uint8]:
        """Height x width x 3: luminance, with a hue for each power of ten."""
        return self._decode("false_color")

    @cached_property
    def rgba(self) -> npt.NDArray[np.uint8]:
        """Height x width x 4: the objects and their shadows on catchers, over nothing."""
        return self._decode("rgba")

    @cached_property
    def names(self) -> dict[int, str]:
        """Of the objects in `instance`."""
        return {int(key): name for key, name in json.loads(self.encoded("names")).items()}

    @cached_property
    def objects(self) -> dict[str, SeenObject]:
        """By name."""

        def convert(key: str, value: Any) -> Any:
            if not isinstance(value, list):
                return value
            return tuple(value) if key == "box" else np.array(value)

        return {
            name: SeenObject(**{key: convert(key, value) for key, value in fields.items()})
            for name, fields in json.loads(self.encoded("objects")).items()
        }

    @property
    def distortion(self) -> tuple[float, ...]:
        """OpenCV's coefficients, for its fisheye model if that is the projection."""
        return (*self._message.distortion.opencv, *self._message.distortion.fisheye)

    @cached_property
    def intrinsics(self) -> Intrinsics:
        k = self._message.intrinsics
        return Intrinsics(k.fx, k.fy, k.cx, k.cy)

    @cached_property
    def pose(self) -> npt.NDArray[np.float64]:
        """The 4x4 transform from the camera's frame to the world."""
        return matrix_of(self._message.pose)

    @cached_property
    def has_depth(self) -> npt.NDArray[np.bool_]:
        """Height x width: where `depth` is a measurement."""
        return np.isfinite(self.depth) & (self.depth > 0)

    def point_cloud(self, world: bool = False) -> npt.NDArray[np.floating[Any]]:
        """N x 3, in the camera's frame or the world. `color[has_depth]` gives their colours."""
        lens = self.width, self.height, self.intrinsics, self.projection, self.distortion
        points = np.compress(self.has_depth.ravel(), rays(*lens).reshape(-1, 3), axis=0)
        scaled = 2 if self.projection == "orthographic" else 0
        points[:, scaled:] *= self.depth[self.has_depth, None]
        return points @ self.pose[:3, :3].T + self.pose[:3, 3] if world else points

    def preview(self, output: str) -> npt.NDArray[np.uint8]:
        """Any image output as a picture to look at: height x width x 3, sRGB."""
        if output not in PREVIEWS:
            raise LookupError(f"{output!r} has no preview; {', '.join(PREVIEWS)} have")
        return PREVIEWS[output](getattr(self, output))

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
        return decode(self._image(output), self.width, self.height)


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

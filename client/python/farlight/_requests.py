"""From Python values to request messages. The server judges them and names any fault."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypedDict, TypeVar

import numpy as np
import numpy.typing as npt
from google.protobuf.message import Message

from ._errors import InvalidInputError
from .v1 import scene_pb2
from .v1 import service_pb2 as pb

Pose: TypeAlias = Mapping[str, Any] | npt.ArrayLike
"""A dict as in a scene file, or a 4x4 rigid transform."""

Part = TypeVar("Part", bound=Message)


class ViewOptions(TypedDict, total=False):
    """What to draw. None of it changes the scene."""

    outputs: Sequence[str]
    """Such as "color", "color.jpg", "radiance", "depth" and "label". Default: color."""
    cameras: Sequence[str]
    """Names. Default: every camera."""
    size: tuple[int, int]
    """Width and height, in place of each camera's."""
    settings: Mapping[str, Any]
    """Changes to the scene's settings, such as {"quality": "high"}."""
    jpeg_quality: int


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise InvalidInputError(f"a {type(value).__name__} cannot be part of a scene: {value!r}")


def _pose_fields(pose: Pose) -> Any:
    if isinstance(pose, Mapping):
        return pose
    matrix = np.asarray(pose)
    if matrix.shape != (4, 4):
        raise InvalidInputError(f"a pose is a dict or a 4x4 array, not {pose!r}")
    return {"matrix": matrix.ravel().tolist()}


def _with_pose_fields(scene: Mapping[str, Any]) -> dict[str, Any]:
    def convert(thing: Any) -> Any:
        if isinstance(thing, Mapping) and np.ndim(thing.get("pose", 0)) == 2:
            return {**thing, "pose": _pose_fields(thing["pose"])}
        return thing

    return {
        key: [convert(thing) for thing in value] if isinstance(value, list | tuple) else value
        for key, value in scene.items()
    }


def _json(value: Mapping[str, Any]) -> bytes:
    return json.dumps(value, default=_plain).encode()


def scene_json(scene: Mapping[str, Any]) -> bytes:
    return _json(_with_pose_fields(scene))


def _names(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def edit_fields(
    poses: Mapping[str, Pose] | None = None,
    add: Mapping[str, Any] | None = None,
    change: Mapping[str, Any] | None = None,
    remove: Sequence[str] = (),
    remove_environment: bool = False,
) -> dict[str, Any]:
    """The `edit` or `edit_json` field of a request."""
    moves: dict[str, Any] = {}
    for name, pose in (poses or {}).items():
        try:
            moves[name] = pose if type(pose) is dict else _pose_fields(pose)
        except ValueError as error:
            raise InvalidInputError(f"poses.{name}: {error}") from None
    if not (add or change or remove or remove_environment):
        try:
            return {"edit": pb.Edit(poses=moves)}
        except (TypeError, ValueError):
            pass  # As JSON, the server can say where the fault is.
    edit = {
        "remove": _names(remove),
        "remove_environment": remove_environment,
        "add": _with_pose_fields(add or {}),
        "change": _with_pose_fields(change or {}),
        "poses": moves,
    }
    return {"edit_json": _json(edit)}


def _build(place: str, kind: type[Part], fields: Mapping[str, Any]) -> Part:
    try:
        return kind(**fields)
    except (TypeError, ValueError) as error:
        raise InvalidInputError(f"{place}: {error}") from None


def views(options: ViewOptions, pose: Pose | None = None) -> list[pb.View]:
    """One view for each camera. `pose` puts the camera at that place in the world."""
    if unknown := options.keys() - ViewOptions.__optional_keys__:
        known = ", ".join(sorted(ViewOptions.__optional_keys__))
        raise TypeError(f"unknown option {min(unknown)!r}; the view's options are {known}")
    fields: dict[str, Any] = {"outputs": _names(options.get("outputs", ()))}
    camera: dict[str, Any] = {}
    if "size" in options:
        camera["width"], camera["height"] = options["size"]
    if pose is not None:
        camera.update(pose=_build("pose", scene_pb2.Pose, _pose_fields(pose)), parent="")
    if camera:
        fields["camera_change"] = _build("size", scene_pb2.Camera, camera)
    if "settings" in options:
        fields["settings_change"] = _build("settings", scene_pb2.Settings, options["settings"])
    if "jpeg_quality" in options:
        fields["jpeg_quality"] = options["jpeg_quality"]
    cameras = _names(options.get("cameras", ())) or [""]
    return [_build("view", pb.View, {"camera": name, **fields}) for name in cameras]

"""From Python values to request messages. The server judges them and names any fault."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

import numpy as np
import numpy.typing as npt
from google.protobuf.message import Message
from google.protobuf.wrappers_pb2 import BytesValue

from ._errors import InvalidInputError
from .v1 import scene_pb2
from .v1 import service_pb2 as pb

type Pose = Mapping[str, Any] | npt.ArrayLike
"""A dict as in a scene file, or a 4x4 rigid transform."""

type Vertices = Mapping[str, npt.ArrayLike] | npt.ArrayLike
"""N x 3 positions, or a dict of "positions" and "normals"."""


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
    flow_poses: Mapping[str, Pose]
    """Where things are at the moment that "flow" is measured to."""
    flow_time: float
    """The time of that moment, for animations."""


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


def _message_fields(message: Any) -> Any:
    """A ROS message as a dict."""
    fields = getattr(message, "get_fields_and_field_types", lambda: message.__slots__)()
    return {name: getattr(message, name) for name in fields}


def _calibration_text(calibration: Any) -> str:
    def plain(value: Any) -> Any:
        return value.tolist() if hasattr(value, "tolist") else _message_fields(value)

    try:
        return json.dumps(calibration, default=plain)  # JSON is YAML.
    except AttributeError:
        raise InvalidInputError(
            f"calibration: expected a path, a dict or a CameraInfo, not {calibration!r}"
        ) from None


def _with_file_fields(scene: Mapping[str, Any]) -> dict[str, Any]:
    """Spells what Python may give as objects the way that a file does."""

    def convert(thing: Any) -> Any:
        if not isinstance(thing, Mapping):
            return thing
        thing = dict(thing)
        if type(pose := thing.get("pose", {})) is not dict and np.ndim(pose) == 2:
            thing["pose"] = _pose_fields(thing["pose"])
        if not isinstance(thing.get("calibration", ""), str | os.PathLike):
            thing["calibration_text"] = _calibration_text(thing.pop("calibration"))
        return thing

    return {
        key: [convert(thing) for thing in value] if isinstance(value, list | tuple) else value
        for key, value in scene.items()
    }


def _json(value: Mapping[str, Any]) -> bytes:
    return json.dumps(value, default=_plain).encode()


def scene_json(scene: Mapping[str, Any]) -> bytes:
    return _json(_with_file_fields(scene))


def names(given: Sequence[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def _moves(field: str, poses: Mapping[str, Pose]) -> dict[str, Any]:
    moves: dict[str, Any] = {}
    for name, pose in poses.items():
        try:
            moves[name] = pose if type(pose) is dict else _pose_fields(pose)
        except ValueError as error:
            raise InvalidInputError(f"{field}.{name}: {error}") from None
    return moves


def _vertex_fields(name: str, vertices: Vertices) -> dict[str, Any]:
    arrays = vertices if isinstance(vertices, Mapping) else {"positions": vertices}
    for key, array in arrays.items():
        if np.shape(array)[1:] not in ((), (3,)):
            raise InvalidInputError(f"vertices.{name}.{key}: expected N x 3, not {np.shape(array)}")
    return {key: np.ravel(array) for key, array in arrays.items()}


def _vertices_message(arrays: Mapping[str, npt.NDArray[Any]]) -> scene_pb2.Vertices:
    """Parsing packed floats is many times faster than handing over each."""
    message = scene_pb2.Vertices()
    for key, array in arrays.items():
        if key not in ("positions", "normals") or array.dtype.kind not in "fiu":
            raise ValueError(key)
        with np.errstate(over="ignore"):
            floats = array.astype("<f4").tobytes()
        # As a field of bytes has it, but for the field's number.
        packed = bytearray(BytesValue(value=floats).SerializeToString())
        packed[:1] = [message.DESCRIPTOR.fields_by_name[key].number << 3 | 2][: len(packed)]
        message.MergeFromString(bytes(packed))
    return message


def edit_fields(
    poses: Mapping[str, Pose] | None = None,
    add: Mapping[str, Any] | None = None,
    change: Mapping[str, Any] | None = None,
    remove: Sequence[str] = (),
    remove_environment: bool = False,
    vertices: Mapping[str, Vertices] | None = None,
) -> dict[str, Any]:
    """The `edit` or `edit_json` field of a request."""
    edit: dict[str, Any] = {"poses": _moves("poses", poses or {})}
    if vertices:
        edit["vertices"] = {name: _vertex_fields(name, each) for name, each in vertices.items()}
    if not (add or change or remove or remove_environment):
        try:
            message = pb.Edit(poses=edit["poses"])
            for name, arrays in edit.get("vertices", {}).items():
                message.vertices[name].CopyFrom(_vertices_message(arrays))
            return {"edit": message}
        except TypeError, ValueError:
            pass  # As JSON, the server can say where the fault is.
    edit |= {
        "remove": names(remove),
        "remove_environment": remove_environment,
        "add": _with_file_fields(add or {}),
        "change": _with_file_fields(change or {}),
    }
    return {"edit_json": _json(edit)}


def _build[Part: Message](place: str, kind: type[Part], fields: Mapping[str, Any]) -> Part:
    try:
        return kind(**fields)
    except (TypeError, ValueError) as error:
        raise InvalidInputError(f"{place}: {error}") from None


def settings(fields: Mapping[str, Any]) -> scene_pb2.Settings:
    return _build("settings", scene_pb2.Settings, fields)


def pose_message(pose: Pose) -> scene_pb2.Pose:
    return _build("pose", scene_pb2.Pose, _pose_fields(pose))


def views(options: ViewOptions, pose: Pose | None = None) -> list[pb.View]:
    """One view for each camera. `pose` puts the camera at that place in the world."""
    if unknown := options.keys() - ViewOptions.__optional_keys__:
        known = ", ".join(sorted(ViewOptions.__optional_keys__))
        raise TypeError(f"unknown option {min(unknown)!r}; the view's options are {known}")
    fields: dict[str, Any] = {"outputs": names(options.get("outputs", ()))}
    camera: dict[str, Any] = {}
    if "size" in options:
        camera["width"], camera["height"] = options["size"]
    if pose is not None:
        camera.update(pose=pose_message(pose), parent="")
    if camera:
        fields["camera_change"] = _build("size", scene_pb2.Camera, camera)
    if "settings" in options:
        fields["settings_change"] = settings(options["settings"])
    if "jpeg_quality" in options:
        fields["jpeg_quality"] = options["jpeg_quality"]
    if "flow_time" in options:
        fields["flow_time"] = options["flow_time"]
    if "flow_poses" in options:
        fields["flow_poses"] = _moves("flow_poses", options["flow_poses"])
    cameras = names(options.get("cameras", ())) or [""]
    return [_build("view", pb.View, {"camera": name, **fields}) for name in cameras]

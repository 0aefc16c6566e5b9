"""Robots from URDF files."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
import numpy.typing as npt

from ._errors import InvalidInputError, NotFoundError

Matrix = npt.NDArray[np.float64]
PathLike = str | os.PathLike[str]

_MOVING = ("revolute", "continuous", "prismatic")
_STILL = ("fixed", "floating", "planar")


def _numbers(element: Element | None, key: str, count: int, default: str = "") -> list[float]:
    text = default if element is None else element.get(key, default)
    try:
        numbers = [float(word) for word in text.split()]
    except ValueError:
        numbers = []
    if len(numbers) != count or not np.isfinite(numbers).all():
        raise InvalidInputError(f"{key}: expected {count} numbers, but found {text!r}")
    return numbers


def _turn(axis: npt.ArrayLike, angle: float) -> Matrix:
    cross = np.cross(np.eye(3), np.asarray(axis, np.float64))
    matrix = np.eye(4)
    matrix[:3, :3] += np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross
    return matrix


def _origin(element: Element) -> Matrix:
    origin = element.find("origin")
    roll, pitch, yaw = _numbers(origin, "rpy", 3, "0 0 0")
    matrix: Matrix = _turn((0, 0, 1), yaw) @ _turn((0, 1, 0), pitch) @ _turn((1, 0, 0), roll)
    matrix[:3, 3] = _numbers(origin, "xyz", 3, "0 0 0")
    return matrix


def _attribute(element: Element, tag: str, key: str) -> str:
    child = element.find(tag)
    if child is None or key not in child.attrib:
        raise InvalidInputError(f"it needs <{tag} {key}=...>")
    return child.attrib[key]


@dataclass(frozen=True)
class _Joint:
    kind: str
    parent: str
    child: str
    origin: Matrix
    axis: Matrix
    mimics: tuple[str, float, float] | None

    @classmethod
    def read(cls, element: Element) -> _Joint:
        kind = element.get("type", "")
        if kind not in _MOVING + _STILL:
            raise InvalidInputError(f"type is {kind!r}; expected {', '.join(_MOVING + _STILL)}")
        axis = np.array(_numbers(element.find("axis"), "xyz", 3, "1 0 0"))
        if kind in _MOVING:
            if not axis.any():
                raise InvalidInputError("its axis is zero")
            axis /= np.linalg.norm(axis)
        mimic = element.find("mimic")
        mimics = None
        if mimic is not None and kind in _MOVING:
            scale, offset = _numbers(mimic, "multiplier", 1, "1") + _numbers(
                mimic, "offset", 1, "0"
            )
            mimics = (_attribute(element, "mimic", "joint"), scale, offset)
        links = (_attribute(element, tag, "link") for tag in ("parent", "child"))
        return cls(kind, next(links), next(links), _origin(element), axis, mimics)

    def pose(self, position: float) -> Matrix:
        if self.kind != "prismatic":
            return np.asarray(self.origin @ _turn(self.axis, position))
        moved = self.origin.copy()
        moved[:3, 3] += self.origin[:3, :3] @ self.axis * position
        return moved


def _package_folders(name: str, urdf: Path) -> Iterator[Path]:
    """Where a ROS package may be, likeliest first."""
    for folder in urdf.parents:
        manifest = folder / "package.xml"
        if folder.name == name or (
            manifest.is_file() and f"<name>{name}</name>".encode() in manifest.read_bytes()
        ):
            yield folder
    yield from (folder / name for folder in urdf.parents)
    for variable, below in (("ROS_PACKAGE_PATH", ""), ("AMENT_PREFIX_PATH", "share")):
        for folder in map(Path, filter(None, os.environ.get(variable, "").split(os.pathsep))):
            yield folder if folder.name == name else folder / below / name


def has_own_colours(mesh: Path) -> bool:
    if mesh.suffix.lower() == ".obj" and mesh.is_file():
        with mesh.open("rb") as file:
            return b"mtllib" in file.read(1 << 16)
    return mesh.suffix.lower() != ".stl" and mesh.suffix.lower() != ".ply"


class Robot:
    """The visuals of a URDF file, as objects for a scene.

    The object `name` carries the whole robot. Each link is the frame "name/link", which a camera
    may take as its parent, and has the label `labels[link]`, counting from `first_label`.
    `packages` gives the folders of packages that are neither around the file nor on
    ROS_PACKAGE_PATH or AMENT_PREFIX_PATH.
    """

    def __init__(
        self,
        path: PathLike,
        name: str | None = None,
        *,
        packages: Mapping[str, PathLike] | None = None,
        first_label: int = 1,
    ) -> None:
        self._path = Path(path).absolute()
        self._packages = dict(packages or {})
        try:
            self._root = ElementTree.parse(self._path).getroot()
        except OSError as error:
            raise NotFoundError(f"cannot read {os.fspath(path)!r}: {error.strerror}") from None
        except ElementTree.ParseError as error:
            raise InvalidInputError(f"{self._path.name}: not valid XML: {error}") from None
        self.name: str = name or self._root.get("name", "robot")
        self.labels: dict[str, int] = {}
        self.objects: list[dict[str, Any]] = [{"name": self.name}]
        """For a scene's "objects", with every joint at 0."""
        self._joints: dict[str, _Joint] = {}
        try:
            self._read(first_label)
        except (InvalidInputError, NotFoundError) as error:
            raise type(error)(f"{self._path.name}: {error}") from None

    @property
    def joints(self) -> list[str]:
        """The names of those that can be set, in the file's order."""
        return [n for n, j in self._joints.items() if j.kind in _MOVING and not j.mimics]

    def poses(self, positions: Mapping[str, float] | Sequence[float] | Matrix) -> dict[str, Matrix]:
        """For `Session.render`, from radians and metres: by name, or one for each of `joints`.

        Joints that are not named stay as they are, and limits are not applied.
        """
        names = self.joints
        if not isinstance(positions, Mapping):
            if len(positions) != len(names):
                raise InvalidInputError(f"expected {len(names)} positions, not {len(positions)}")
            positions = dict(zip(names, positions, strict=True))
        if unknown := positions.keys() - names:
            raise InvalidInputError(
                f"{self.name!r} has no joint {min(unknown)!r} to set; it has {', '.join(names)}"
            )
        poses = {}
        for name, joint in self._joints.items():
            leader, scale, offset = self._leader(name)
            if leader in positions:
                poses[f"{self.name}/{joint.child}"] = joint.pose(positions[leader] * scale + offset)
        return poses

    def _leader(self, name: str) -> tuple[str, float, float]:
        """The joint that moves this one, and by what factor and offset."""
        scale, offset = 1.0, 0.0
        for _ in self._joints:
            mimics = self._joints[name].mimics
            if not mimics:
                return name, scale, offset
            if mimics[0] not in self._joints:
                raise InvalidInputError(f"joint {name!r} mimics {mimics[0]!r}, which is no joint")
            name, scale, offset = mimics[0], scale * mimics[1], offset + scale * mimics[2]
        raise InvalidInputError(f"joint {name!r} mimics itself")

    def _read(self, first_label: int) -> None:
        if any("xacro" in element.tag for element in self._root.iter()):
            raise InvalidInputError("it holds xacro macros; expand them with xacro first")
        if self._root.tag != "robot" or self._root.find("link") is None:
            raise InvalidInputError("expected a <robot> with a <link>")
        frames: dict[str, dict[str, Any]] = {}
        for element in self._root.findall("link") + self._root.findall("joint"):
            name = element.get("name", "")
            try:
                if name in (frames if element.tag == "link" else self._joints):
                    raise InvalidInputError("its name is taken")
                if element.tag == "link":
                    self.labels[name] = first_label + len(frames)
                    frames[name] = {"name": f"{self.name}/{name}", "parent": self.name}
                    self.objects += [frames[name], *self._visuals(name, element)]
                    continue
                joint = self._joints[name] = _Joint.read(element)
                # Drake hangs a robot on a "world" that it does not declare.
                for link in {joint.child, joint.parent} - frames.keys():
                    if link != "world" or link == joint.child:
                        raise InvalidInputError(f"there is no link {link!r}")
                if "pose" in frames[joint.child]:
                    raise InvalidInputError(f"link {joint.child!r} has two parents")
                frames[joint.child]["pose"] = {}
                if joint.parent in frames:
                    frames[joint.child]["parent"] = f"{self.name}/{joint.parent}"
            except (InvalidInputError, NotFoundError) as error:
                raise type(error)(f"{element.tag} {name!r}: {error}") from None
        for name, joint in self._joints.items():
            frames[joint.child]["pose"] = {"matrix": joint.pose(self._leader(name)[2]).tolist()}

    def _visuals(self, link: str, element: Element) -> Iterator[dict[str, Any]]:
        for index, visual in enumerate(element.findall("visual")):
            shape = self._shape(visual)
            if "model" not in shape or not has_own_colours(Path(shape["model"])):
                shape["material"] = self._material(visual.find("material"))
            yield shape | {
                "name": f"{self.name}/{link}/{index}",
                "parent": f"{self.name}/{link}",
                "pose": {"matrix": _origin(visual).tolist()},
                "label": self.labels[link],
            }

    def _shape(self, visual: Element) -> dict[str, Any]:
        shape = visual.find("geometry/*")
        if shape is None:
            raise InvalidInputError("a <visual> has no <geometry>")
        kind = shape.tag.rpartition("}")[2]
        if kind == "mesh":
            path = self._find(shape.get("filename", ""))
            uniform = len(shape.get("scale", "1").split()) == 1
            scale = _numbers(shape, "scale", 1, "1") * 3 if uniform else _numbers(shape, "scale", 3)
            return {"model": os.fspath(path), "scale": scale}
        if kind == "box":
            return {"box": {"size": _numbers(shape, "size", 3)}}
        if kind == "ellipsoid":
            return {kind: {"radii": [_numbers(shape, key, 1)[0] for key in "abc"]}}
        if kind not in ("sphere", "cylinder", "capsule"):
            raise InvalidInputError(f"a geometry of <{kind}> is not known")
        keys = ("radius",) if kind == "sphere" else ("radius", "length")
        return {kind: {key: _numbers(shape, key, 1)[0] for key in keys}}

    def _material(self, material: Element | None) -> dict[str, Any]:
        if material is None:
            return {}
        if len(material) == 0:
            named = (
                m for m in self._root.iter("material") if m.attrib == material.attrib and len(m)
            )
            material = next(named, material)
        fields: dict[str, Any] = {}
        if (color := material.find("color")) is not None:
            fields["base_color"] = np.clip(_numbers(color, "rgba", 4), 0, 1).tolist()
        if (texture := material.find("texture")) is not None and texture.get("filename"):
            fields["base_color_texture"] = os.fspath(self._find(texture.attrib["filename"]))
        return fields

    def _find(self, uri: str) -> Path:
        scheme, _, rest = uri.rpartition("://")
        if scheme in ("", "file"):
            return self._path.parent / (unquote(rest) if scheme else rest)
        if scheme not in ("package", "model"):
            raise InvalidInputError(f"{uri!r} is not a path, file:// or package://")
        package, _, inside = rest.partition("/")
        if package in self._packages:
            return Path(self._packages[package]).absolute() / inside
        found = [
            folder / inside for folder in _package_folders(package, self._path) if folder.is_dir()
        ]
        if not found:
            raise NotFoundError(
                f"cannot find the package of {uri!r}; give its folder in `packages`"
            )
        return next((path for path in found if path.exists()), found[0])

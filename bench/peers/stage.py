"""A workload in the terms that every peer shares: meshes, lights and world transforms."""

from typing import Any, Protocol

import numpy as np
import numpy.typing as npt
import trimesh
from scipy.spatial.transform import Rotation

from workload import Json, Workload

Matrix = npt.NDArray[np.float64]

SHADOW_MAP_SIDE = 1024
STAND_UP = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
"""Turns glTF's +y to +z."""
LOOK_BACK = np.diag([1.0, -1, -1, 1])
"""From a frame that looks along -z with +y up, to one that looks along +z with +y down."""


class Peer(Protocol):
    def place(self, name: str, world_from_object: Matrix) -> None: ...

    def draw(self, world_from_camera: Matrix) -> npt.NDArray[np.uint8]: ...


def transform(pose: Json) -> Matrix:
    if "matrix" in pose:
        return np.reshape(np.array(pose["matrix"], float), (4, 4))
    result = np.eye(4)
    result[:3, 3] = pose.get("position", 0)
    if quaternion := pose.get("quaternion"):
        result[:3, :3] = Rotation.from_quat(
            [quaternion.get(part, 0) for part in "xyzw"]
        ).as_matrix()
    elif "rpy_deg" in pose:
        result[:3, :3] = Rotation.from_euler("xyz", pose["rpy_deg"], degrees=True).as_matrix()
    elif "direction" in pose or "look_at" in pose:
        aim = pose.get("direction") or pose["look_at"] - result[:3, 3]
        right = np.cross(aim, pose.get("up", (0, 0, 1) if aim[0] or aim[1] else (0, 1, 0)))
        axes = np.column_stack([right, np.cross(aim, right), aim])
        result[:3, :3] = axes / np.linalg.norm(axes, axis=0)
    return result


def shape_of(item: Json) -> Any:
    """A smooth-shaded trimesh, or None for an object that is not a shape."""
    make = trimesh.creation
    if "mesh" in item:
        corners = np.reshape(item["mesh"]["positions"], (-1, 3))
        mesh = trimesh.Trimesh(
            corners, np.reshape(item["mesh"].get("indices", range(len(corners))), (-1, 3))
        )
    elif "box" in item or "plane" in item:
        mesh = make.box(item["box"]["size"] if "box" in item else [*item["plane"]["size"], 1e-4])
    elif "sphere" in item or "ellipsoid" in item:
        radii = item["sphere"]["radius"] if "sphere" in item else item["ellipsoid"]["radii"]
        mesh = make.uv_sphere(count=[25, 25]).apply_scale(radii)
    elif "cylinder" in item:
        mesh = make.cylinder(item["cylinder"]["radius"], item["cylinder"]["length"], sections=50)
    elif "capsule" in item:
        mesh = make.capsule(item["capsule"]["length"], item["capsule"]["radius"], count=[25, 25])
    else:
        return None
    return mesh.smooth_shaded


def finish_of(item: Json) -> tuple[list[float], float, float]:
    """RGBA, metallic and roughness."""
    material = item.get("material", {})
    return (
        [*material.get("base_color", (1, 1, 1)), 1][:4],
        material.get("metallic", 0),
        material.get("roughness", 0.5),
    )


def cone_of(light: Json) -> float | None:
    """The half angle in degrees: 180 for a point, None for a directional light."""
    return None if "directional" in light else float(light.get("spot", {}).get("cone_deg", 180))


class Stage:
    """Lights stay where the scene file puts them, and shapes lose their textures."""

    def __init__(self, workload: Workload) -> None:
        scene = workload.scene()
        things = [
            thing for kind in ("objects", "lights", "cameras") for thing in scene.get(kind, [])
        ]
        self._parents = {thing["name"]: thing.get("parent") for thing in things}
        self._local = {thing["name"]: transform(thing.get("pose", {})) for thing in things}
        geometry = {"model", "mesh", "box", "plane", "sphere", "ellipsoid", "cylinder", "capsule"}
        self.objects: list[Json] = [
            item
            for item in scene.get("objects", [])
            if item.keys() & geometry and item.get("visible", True)
        ]
        self.lights: list[Json] = [
            light for light in scene.get("lights", []) if "ambient" not in light
        ]
        self.environment: str | None = scene.get("environment", {}).get("map")
        self.camera: Json = {
            "width": 640,
            "height": 480,
            "fov_y_deg": 45,
            "near": 0.01,
            "far": 1000,
        } | scene["cameras"][0]
        self.size: tuple[int, int] = self.camera["width"], self.camera["height"]
        self._shown: dict[str, Matrix] = {}

    def world(self, name: str) -> Matrix:
        parent = self._parents[name]
        return self.world(parent) @ self._local[name] if parent else self._local[name]

    def advance(self, step: Json) -> tuple[dict[str, Matrix], Matrix]:
        """The objects that moved, with their scales, and the camera."""
        self._local |= {name: transform(pose) for name, pose in step.get("poses", {}).items()}
        moved = {}
        for item in self.objects:
            world = self.world(item["name"]) * [*item.get("scale", (1, 1, 1)), 1]
            if not np.array_equal(world, self._shown.get(item["name"], 0)):
                moved[item["name"]] = self._shown[item["name"]] = world
        return moved, self.world(self.camera["name"])

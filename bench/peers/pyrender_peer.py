"""pyrender. It has no environment, tone map, anti-aliasing or point shadows, so it does less."""

from functools import cache
from typing import Any

import numpy as np
import numpy.typing as npt
import pyrender
import trimesh

from peers.stage import (
    LOOK_BACK,
    SHADOW_MAP_SIDE,
    STAND_UP,
    Matrix,
    Stage,
    cone_of,
    finish_of,
    shape_of,
)
from workload import Json

vars(np)["infty"] = np.inf  # pyrender is older than NumPy 2.
pyrender.light.SHADOW_TEX_SZ = SHADOW_MAP_SIDE


@cache
def model_meshes(path: str) -> list[Any]:
    parts = trimesh.load_scene(path).apply_transform(STAND_UP).dump()
    return [pyrender.Mesh.from_trimesh(part) for part in parts]


def shape_mesh(item: Json) -> Any:
    color, metallic, roughness = finish_of(item)
    material = pyrender.MetallicRoughnessMaterial(
        baseColorFactor=np.array(color, float),
        metallicFactor=metallic,
        roughnessFactor=roughness,
        alphaMode="BLEND" if color[3] < 1 else "OPAQUE",
    )
    return pyrender.Mesh.from_trimesh(shape_of(item), material)


def make_light(light: Json) -> Any:
    cone, intensity = cone_of(light), light.get("intensity", 1)
    if cone is None:
        return pyrender.DirectionalLight(intensity=intensity)
    if cone >= 90:
        return pyrender.PointLight(intensity=intensity)
    return pyrender.SpotLight(intensity=intensity, outerConeAngle=np.radians(cone))


class Adapter:
    def __init__(self, stage: Stage) -> None:
        self._scene = pyrender.Scene(ambient_light=np.full(3, 0.2))
        self._nodes = {}
        for item in stage.objects:
            meshes = model_meshes(item["model"]) if "model" in item else [shape_mesh(item)]
            self._nodes[item["name"]] = [self._scene.add(mesh) for mesh in meshes]
        for light in stage.lights:
            self._scene.add(make_light(light), pose=stage.world(light["name"]) @ LOOK_BACK)
        lens = stage.camera
        self._camera = self._scene.add(
            pyrender.PerspectiveCamera(np.radians(lens["fov_y_deg"]), lens["near"], lens["far"])
        )
        self._renderer = pyrender.OffscreenRenderer(*stage.size)

    def place(self, name: str, world_from_object: Matrix) -> None:
        for node in self._nodes[name]:
            self._scene.set_pose(node, world_from_object)

    def draw(self, world_from_camera: Matrix) -> npt.NDArray[np.uint8]:
        self._scene.set_pose(self._camera, world_from_camera @ LOOK_BACK)
        shadows = pyrender.RenderFlags.SHADOWS_DIRECTIONAL | pyrender.RenderFlags.SHADOWS_SPOT
        color, _ = self._renderer.render(self._scene, shadows)
        return np.asarray(color)

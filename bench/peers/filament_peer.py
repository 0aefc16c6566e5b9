"""Filament, through Open3D, with Open3D's own environment and no ambient occlusion."""

from functools import cache

import numpy as np
import numpy.typing as npt
import open3d
from open3d.visualization import rendering

from peers.stage import STAND_UP, Matrix, Stage, cone_of, finish_of, shape_of
from workload import Json

# Open3D's camera is exposed for daylight.
BRIGHTNESS = 30_000
WHITE = (1, 1, 1)

read_model = cache(open3d.io.read_triangle_model)


class Adapter:
    def __init__(self, stage: Stage) -> None:
        open3d.utility.set_verbosity_level(open3d.utility.VerbosityLevel.Error)
        self._lens = stage.camera
        self._renderer = rendering.OffscreenRenderer(*stage.size)
        self._scene = self._renderer.scene
        self._scene.show_skybox(bool(stage.environment))
        self._scene.scene.enable_indirect_light(bool(stage.environment))
        self._scene.scene.enable_sun_light(any(cone_of(light) is None for light in stage.lights))
        view = self._scene.view
        # Anti-aliasing stays at Open3D's default: any cheaper kind gives a black image on llvmpipe.
        view.set_ambient_occlusion(False)
        view.set_shadowing(True, rendering.View.ShadowType.PCF)
        self._models = {item["name"] for item in stage.objects if "model" in item}
        for item in stage.objects:
            self._add(item)
        for light in stage.lights:
            self._add_light(light, stage.world(light["name"]))

    def _add(self, item: Json) -> None:
        if "model" in item:
            self._scene.add_model(item["name"], read_model(item["model"]))
            return
        shape = shape_of(item)
        mesh = open3d.geometry.TriangleMesh(
            open3d.utility.Vector3dVector(shape.vertices),
            open3d.utility.Vector3iVector(shape.faces),
        )
        material = rendering.MaterialRecord()
        material.base_color, material.base_metallic, material.base_roughness = finish_of(item)
        material.shader = "defaultLitTransparency" if material.base_color[3] < 1 else "defaultLit"
        self._scene.add_geometry(item["name"], mesh.compute_vertex_normals(), material, False)

    def _add_light(self, light: Json, world: Matrix) -> None:
        lights, name, cone = self._scene.scene, light["name"], cone_of(light)
        axis, place, strength = world[:3, 2], world[:3, 3], BRIGHTNESS * light.get("intensity", 1)
        if cone is None:
            lights.set_sun_light(axis, WHITE, strength)
        elif cone >= 90:
            lights.add_point_light(name, WHITE, place, 4 * np.pi * strength, 30, True)
        else:
            edge = np.radians(cone)
            lights.add_spot_light(
                name, WHITE, place, axis, np.pi * strength, 30, 0.99 * edge, edge, True
            )

    def place(self, name: str, world_from_object: Matrix) -> None:
        self._scene.set_geometry_transform(
            name, world_from_object @ STAND_UP if name in self._models else world_from_object
        )

    def draw(self, world_from_camera: Matrix) -> npt.NDArray[np.uint8]:
        _, down, forward, eye = world_from_camera[:3].T
        lens = self._lens
        self._renderer.setup_camera(
            lens["fov_y_deg"], eye + forward, eye, -down, lens["near"], lens["far"]
        )
        return np.asarray(self._renderer.render_to_image())

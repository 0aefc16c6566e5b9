"""MuJoCo's classic renderer: Phong shading and shadows, with no PBR, environment or models."""

import mujoco
import numpy as np
import numpy.typing as npt
from scipy.spatial.transform import Rotation

from peers.stage import LOOK_BACK, SHADOW_MAP_SIDE, Matrix, Stage, cone_of, finish_of, shape_of
from workload import Json


def geometry(item: Json, spec: mujoco.MjSpec) -> Json:
    """MuJoCo's own shape, if it has one."""
    kinds = mujoco.mjtGeom
    if "box" in item:
        return {"type": kinds.mjGEOM_BOX, "size": np.divide(item["box"]["size"], 2)}
    if "sphere" in item or "ellipsoid" in item:
        radii = (
            item["ellipsoid"]["radii"] if "ellipsoid" in item else [item["sphere"]["radius"]] * 3
        )
        return {"type": kinds.mjGEOM_ELLIPSOID, "size": radii}
    for name, kind in (("cylinder", kinds.mjGEOM_CYLINDER), ("capsule", kinds.mjGEOM_CAPSULE)):
        if name in item:
            return {"type": kind, "size": [item[name]["radius"], item[name]["length"] / 2, 0]}
    shape = shape_of(item)
    spec.add_mesh(name=item["name"], uservert=shape.vertices.ravel(), userface=shape.faces.ravel())
    return {"type": kinds.mjGEOM_MESH, "meshname": item["name"]}


class Adapter:
    def __init__(self, stage: Stage) -> None:
        spec = mujoco.MjSpec()
        spec.stat.extent = 10
        spec.visual.map.znear, spec.visual.map.zfar = (
            stage.camera["near"] / 10,
            stage.camera["far"] / 10,
        )
        spec.visual.global_.offwidth, spec.visual.global_.offheight = stage.size
        spec.visual.quality.shadowsize = SHADOW_MAP_SIDE
        spec.visual.quality.offsamples = 0
        for item in stage.objects:
            body = spec.worldbody.add_body(name=item["name"], mocap=True)
            body.add_geom(rgba=finish_of(item)[0], contype=0, conaffinity=0, **geometry(item, spec))
        for light in stage.lights:
            world, cone = stage.world(light["name"]), cone_of(light)
            kind = (
                mujoco.mjtLightType.mjLIGHT_SPOT
                if cone
                else mujoco.mjtLightType.mjLIGHT_DIRECTIONAL
            )
            spec.worldbody.add_light(
                type=kind, pos=world[:3, 3], dir=world[:3, 2], cutoff=min(cone or 45, 89)
            )
        spec.worldbody.add_body(name=stage.camera["name"], mocap=True).add_camera(
            fovy=stage.camera["fov_y_deg"]
        )
        self._camera = stage.camera["name"]
        self._model = spec.compile()
        self._data = mujoco.MjData(self._model)
        self._renderer = mujoco.Renderer(self._model, *reversed(stage.size))

    def place(self, name: str, world_from_object: Matrix) -> None:
        index = self._model.body(name).mocapid[0]
        self._data.mocap_pos[index] = world_from_object[:3, 3]
        self._data.mocap_quat[index] = np.roll(
            Rotation.from_matrix(world_from_object[:3, :3]).as_quat(), 1
        )

    def draw(self, world_from_camera: Matrix) -> npt.NDArray[np.uint8]:
        self.place(self._camera, world_from_camera @ LOOK_BACK)
        mujoco.mj_kinematics(self._model, self._data)
        mujoco.mj_comPos(self._model, self._data)
        mujoco.mj_camlight(self._model, self._data)
        self._renderer.update_scene(self._data, camera=0)
        return np.asarray(self._renderer.render())

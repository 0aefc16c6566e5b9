"""The camera and the lights of an MjvScene."""

import math

import mujoco
import numpy as np
import numpy.typing as npt

from .._mirror import Fields, Matrix


def aimed(
    position: npt.ArrayLike, forward: npt.ArrayLike, up: npt.ArrayLike | None = None
) -> Matrix:
    z = np.asarray(forward, float)
    x = np.cross(z, np.eye(3)[np.abs(z).argmin()] if up is None else np.asarray(up, float))
    pose = np.eye(4)
    pose[:3, :3] = np.column_stack([x, np.cross(z, x), z])
    pose[:3, :3] /= np.linalg.norm(pose[:3, :3], axis=0)
    pose[:3, 3] = position
    return pose


def camera_of(scene: mujoco.MjvScene, width: int, height: int) -> tuple[Fields, Matrix]:
    eye = mujoco.mjv_averageCamera(*scene.camera)
    near, tall = eye.frustum_near, eye.frustum_top - eye.frustum_bottom
    fields: Fields = {"width": width, "height": height, "near": near, "far": eye.frustum_far}
    if eye.orthographic:
        fields["orthographic"] = {"height": tall}
    else:
        fy = near * height / tall
        fx = near * width / (2 * eye.frustum_width) if eye.frustum_width else fy
        cx, cy = width / 2 - eye.frustum_center * fx / near, eye.frustum_top * fy / near
        fields["intrinsics"] = {"fx": fx, "fy": fy, "cx": cx - 0.5, "cy": cy - 0.5}
    return fields, aimed(eye.pos, eye.forward, eye.up)


def lights_of(scene: mujoco.MjvScene) -> dict[str, tuple[Fields, Matrix]]:
    """A diffuse value of 1 makes a white surface white, as in MuJoCo."""
    kinds = mujoco.mjtLightType
    shining = scene.lights[: scene.nlight]
    ambient = sum((light.ambient for light in shining), np.zeros(3))
    lights: dict[str, tuple[Fields, Matrix]] = {
        "ambient": ({"ambient": {}, "color": ambient.tolist()}, np.eye(4))
    }
    for index, light in enumerate(shining):
        if kinds(light.type) == kinds.mjLIGHT_IMAGE or not light.diffuse.any():
            continue
        shadows = bool(light.castshadow and scene.flags[mujoco.mjtRndFlag.mjRND_SHADOW])
        fields: Fields = {
            "color": light.diffuse.tolist(),
            "intensity": math.pi,
            "cast_shadows": shadows,
        }
        if kinds(light.type) == kinds.mjLIGHT_DIRECTIONAL:
            fields["directional"] = {}
        elif kinds(light.type) == kinds.mjLIGHT_SPOT and light.cutoff <= 90:
            # The fade stands in for the power of the cosine.
            inner = light.cutoff * max(math.cos(math.radians(light.cutoff)), 0) ** light.exponent
            fields["spot"] = {"cone_deg": light.cutoff, "inner_cone_deg": inner}
        else:
            fields["point"] = {}
        if "directional" not in fields:
            fields["attenuation"] = light.attenuation.tolist()
        lights[f"light {index}"] = fields, aimed(light.pos, light.dir)
    return lights

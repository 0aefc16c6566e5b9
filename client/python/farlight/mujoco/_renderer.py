"""The renderer, with the methods of mujoco.Renderer."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import mujoco
import numpy as np

from .._client import Client
from .._frames import Frame
from .._mirror import Fields, Matrix, Mirror
from .._session import Session
from . import _assets, _view
from ._assets import Array
from ._geoms import Geoms

# A label is 1 + the object's id and type, in these many bits.
_TYPE_BITS = 8


def _poses_of(geoms: list[mujoco.MjvGeom]) -> Matrix:
    poses = np.tile(np.eye(4), (len(geoms), 1, 1))
    if geoms:
        poses[:, :3, :3] = np.reshape([geom.mat for geom in geoms], (-1, 3, 3))
        poses[:, :3, 3] = [geom.pos for geom in geoms]
    return poses


class Renderer:
    """It needs no OpenGL in this process, and the model's offscreen size does not limit it.

    With no `client`, all renderers share one private server. `settings` are those of a scene file.
    """

    def __init__(
        self,
        model: mujoco.MjModel,
        height: int = 240,
        width: int = 320,
        max_geom: int = 10000,
        *,
        client: Client | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        self.model = model
        self.height = height
        self.width = width
        self.scene = mujoco.MjvScene(model, max_geom)
        self._options = mujoco.MjvOption()
        self._geoms = Geoms(model, self.scene)
        self._objects: dict[str, tuple[object, Fields | None]] = {}
        self._output = "color"
        described: Fields = {
            "settings": {"background": [0, 0, 0], "tone_map": "none", **(settings or {})}
        }
        for index in np.flatnonzero(model.tex_type == int(mujoco.mjtTexture.mjTEXTURE_SKYBOX))[:1]:
            described["environment"] = {
                "map": _assets.sky_file(model, int(index)),
                "cast_shadows": False,
            }
        self._mirror = Mirror(client, described, "MuJoCo")

    def __enter__(self) -> Renderer:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._mirror.close()

    @property
    def session(self) -> Session:
        """For its `viewer_url`, say."""
        return self._mirror.session

    def enable_depth_rendering(self) -> None:
        self._output = "depth"

    def disable_depth_rendering(self) -> None:
        self._output = "color" if self._output == "depth" else self._output

    def enable_segmentation_rendering(self) -> None:
        self._output = "label"

    def disable_segmentation_rendering(self) -> None:
        self._output = "color" if self._output == "label" else self._output

    def update_scene(
        self,
        data: mujoco.MjData,
        camera: int | str | mujoco.MjvCamera = -1,
        scene_option: mujoco.MjvOption | None = None,
    ) -> None:
        """`camera` is a name, an id, or -1 for the free one."""
        if isinstance(camera, str | int | np.integer):
            index = camera
            if isinstance(camera, str):
                index = mujoco.mj_name2id(self.model, mujoco.mjtObj.mjOBJ_CAMERA, camera)
            if camera != -1 and index not in range(self.model.ncam):
                raise ValueError(f"the model has no camera {camera!r}")
            camera = mujoco.MjvCamera()
            mujoco.mjv_defaultFreeCamera(self.model, camera)
            if index != -1:
                camera.type, camera.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, index
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(
            self.model, data, scene_option or self._options, None, camera, everything, self.scene
        )

    def _object(self, name: str, geom: mujoco.MjvGeom, vertices: int) -> Fields | None:
        arrays = geom.size.tobytes() + geom.rgba.tobytes() + geom.texrepeat.tobytes()
        look = (
            geom.type,
            geom.dataid,
            geom.matid,
            geom.texid,
            geom.emission,
            geom.specular,
            geom.shininess,
            arrays,
            vertices,
        )
        if self._objects.get(name, (None,))[0] != look:
            fields = self._geoms.object_of(geom)
            if fields is not None and geom.segid >= 0 and geom.objid >= 0:
                fields["label"] = 1 + (geom.objid << _TYPE_BITS | geom.objtype)
            self._objects[name] = look, fields
        return self._objects[name][1]

    def frame(self, output: str) -> Frame:
        """Draws any of Farlight's outputs, such as "normal" or "color.jpg"."""
        if not self.scene.camera[0].frustum_far:
            raise RuntimeError("call update_scene before the first frame")
        camera, world_from_camera = _view.camera_of(self.scene, self.width, self.height)
        things: dict[str, tuple[str, Fields]] = {}
        poses, vertices = {"camera": world_from_camera}, {}
        for name, (light, pose) in _view.lights_of(self.scene).items():
            things[name], poses[name] = ("lights", light), pose
        geoms = list(self.scene.geoms[: self.scene.ngeom])
        seen: Counter[tuple[int, int]] = Counter()
        for geom, pose in zip(geoms, _poses_of(geoms), strict=True):
            owner = geom.objtype, geom.objid
            name = f"{mujoco.mju_type2Str(owner[0])} {owner[1]}.{seen[owner]}"
            seen[owner] += 1
            moving = self._geoms.vertices(geom)
            if (
                fields := self._object(
                    name, geom, 0 if moving is None else len(moving["positions"])
                )
            ) is None:
                continue
            things[name] = "objects", fields
            if moving is None:
                poses[name] = pose
            else:
                vertices[name] = moving
        return self._mirror.draw(things, poses, camera, output, vertices)

    def render(self, *, out: Array | None = None) -> Array:
        """Colour; or depth, which is the far plane's where there is nothing; or (id, type)."""
        frame = self.frame(self._output)
        pixels: Array
        if self._output == "color":
            pixels = frame.color
        elif self._output == "depth":
            pixels = np.minimum(frame.depth, np.float32(self.scene.camera[0].frustum_far))
        else:
            label = frame.label.astype(np.int32) - 1
            pixels = np.stack(
                [label >> _TYPE_BITS, np.where(label < 0, -1, label % (1 << _TYPE_BITS))], axis=-1
            )
        if out is None:
            return pixels if pixels.flags.writeable else pixels.copy()
        if out.shape != pixels.shape:
            raise ValueError(f"out: expected the shape {pixels.shape}, not {out.shape}")
        np.copyto(out, pixels, casting="unsafe")
        return out

"""Against MuJoCo's own renderer."""

import ctypes
import os

import numpy as np
import pytest

from conftest import IMPORTS, metrics

os.environ["MUJOCO_GL"] = os.environ["PYOPENGL_PLATFORM"] = "egl"
from OpenGL import EGL

vars(EGL).setdefault(
    "EGLDeviceEXT", ctypes.c_void_p
)  # The benchmark's pyrender pins an old PyOpenGL.
import mujoco  # noqa: E402

import farlight.mujoco  # noqa: E402

MODEL = """<mujoco>
<visual><quality numslices="200" numstacks="200" offsamples="0"/><map zfar="10"/></visual>
<asset>
  <texture type="skybox" builtin="gradient" rgb1=".3 .5 .7" rgb2=".1 0 0" width="32"/>
  <texture name="tiles" type="2d" builtin="checker" rgb1=".9 .3 .2" rgb2=".2 .3 .9"
    width="64" height="64"/>
  <texture name="die" builtin="checker" rgb1=".9 .3 .2" rgb2=".2 .3 .9" width="32"/>
  <material name="floor" texture="tiles" texrepeat="2 3" texuniform="true"/>
  <material name="tiles" texture="tiles"/>
  <material name="die" texture="die"/>
  <mesh name="tent" vertex="-.2 -.2 0  .2 -.2 0  .2 .2 0  -.2 .2 0  .05 0 .3"/>
  <mesh name="mapped" vertex="0 0 0  .4 0 0  0 .4 0  0 0 .4"
    face="0 2 1  0 1 3  0 3 2  1 2 3" texcoord="0 0  1 0  0 1  .3 .9"/>
  <hfield name="hill" nrow="3" ncol="4" size=".3 .2 .2 .05"
    elevation="0 .2 .1 0  .3 1 .6 0  0 .4 0 0"/>
  <skin vertex="-.1 0 .2  .1 0 .2  0 .1 .4" face="0 1 2"><bone body="die"
    bindpos="0 0 0" bindquat="1 0 0 0" vertid="0 1 2" vertweight="1 1 1"/></skin>
</asset>
<worldbody>
  <light pos="0 -1 3" dir="0 .3 -1" exponent="1"/>
  <camera name="fixed" pos="0.3 -2.2 1.5" xyaxes="1 .1 0  0 .55 .8"/>
  <camera name="calibrated" pos="0 -2 1.5" xyaxes="1 0 0  0 .6 .8"
    resolution="640 480" sensorsize="4 3" focalpixel="520 560" principalpixel="30 -20"/>
  <camera name="flat" pos="0 -2 1.5" xyaxes="1 0 0  0 .6 .8" projection="orthographic" fovy="2"/>
  <geom type="plane" size="PLANE .1" material="floor"/>
  <geom type="hfield" hfield="hill" pos="-.7 .7 .06"/>
  <geom type="mesh" mesh="tent" pos="0 .7 .01" material="tiles"/>
  <geom type="mesh" mesh="mapped" pos=".5 .5 .01" material="tiles"/>
  <geom type="cylinder" size=".1 .15" pos="-.7 0 .15" rgba=".2 .8 .2 1"/>
  <geom type="capsule" size=".06 .15" pos=".7 0 .1" euler="70 30 0"/>
  <geom type="ellipsoid" size=".15 .1 .05" pos="-.5 -.6 .05"/>
  <geom type="sphere" size=".3" group="3"/>
  <site pos=".5 -.6 .1" size=".08" rgba=".9 .8 .1 1"/>
  <body name="die" pos="0 0 .4" euler="20 30 40"><freejoint/><geom name="die" type="box"
    size=".1 .15 .12" material="die"/></body>
  <flexcomp name="cloth" type="grid" count="4 4 1" spacing=".1 .1 .1" pos="0 -.6 .5"
    dim="2" radius=".005" rgba=".9 .9 .9 1">
    <edge equality="true"/><pin id="0 3"/>
  </flexcomp>
</worldbody></mujoco>"""


@pytest.fixture(params=["1.3 1.1", "0 0"])
def model(request):
    return mujoco.MjModel.from_xml_string(MODEL.replace("PLANE", request.param))


@pytest.fixture
def both(model, client):
    with (
        mujoco.Renderer(model, 480, 640) as theirs,
        farlight.mujoco.Renderer(model, 480, 640, client=client) as ours,
    ):

        def draw(data, camera, mode=None):
            for renderer in (theirs, ours):
                renderer.update_scene(data, camera)
                renderer.enable_depth_rendering()
                getattr(
                    renderer, f"enable_{mode}_rendering" if mode else "disable_depth_rendering"
                )()
                yield renderer.render()

        yield draw


def test_depth_and_segmentation_are_mujoco_s(model, both, server):
    data = mujoco.MjData(model)
    for camera in ("fixed", "calibrated", "flat", -1):
        mujoco.mj_step(model, data, 50)
        theirs, ours = both(data, camera, "segmentation")
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
        assert len(np.unique(theirs.reshape(-1, 2), axis=0)) >= 10
        assert (ours == theirs).all(axis=2).mean() > 0.9995, camera
        theirs, ours = both(data, camera, "depth")
        assert ours.dtype == theirs.dtype
        assert (np.abs(ours - theirs) < 1e-3).mean() > 0.9995, camera


def test_textures_lie_as_in_mujoco(model, both):
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    geoms = next(both(data, "fixed", "segmentation"))
    theirs, ours = (image[..., 0] > image[..., 2] for image in both(data, "fixed"))
    for geom in (0, 2, 3, model.geom("die").id):
        inside = (geoms == [geom, int(mujoco.mjtObj.mjOBJ_GEOM)]).all(axis=2)
        assert 0.1 < theirs[inside].mean() < 0.9
        assert (ours == theirs)[inside].mean() > 0.9, geom


def test_changes_to_the_model_show_and_nothing_is_imported_twice(model, client, server):
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    with farlight.mujoco.Renderer(model, 90, 120, client=client) as renderer:
        with pytest.raises(ValueError, match="no camera 'wrist'"):
            renderer.update_scene(data, "wrist")
        renderer.update_scene(data, "fixed")
        cylinder = renderer.frame("label").label == 1 + (4 << 8 | int(mujoco.mjtObj.mjOBJ_GEOM))
        assert renderer.render()[cylinder].mean(axis=0).argmax() == 1
        imports = metrics(server[2])[IMPORTS]
        model.geom_rgba[4] = [1, 0, 0, 1]
        renderer.update_scene(data, "fixed")
        out = np.zeros((90, 120, 3))
        assert renderer.render(out=out)[cylinder].mean(axis=0).argmax() == 0
        assert metrics(server[2])[IMPORTS] == imports

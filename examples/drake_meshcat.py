"""Fly Meshcat's camera, and Farlight draws what it sees. Usage: drake_meshcat.py [PICTURE]"""

import sys
import time
from collections.abc import Callable

import numpy as np
import numpy.typing as npt
from PIL import Image
from pydrake import geometry
from pydrake.math import RigidTransform
from pydrake.multibody.parsing import Parser
from pydrake.multibody.plant import AddMultibodyPlantSceneGraph
from pydrake.systems.framework import DiagramBuilder
from pydrake.systems.sensors import CameraInfo

import farlight.drake

MODEL = """<mujoco model="stage"><worldbody>
  <geom type="box" size="2 2 0.05" pos="0 0 -0.05" rgba="0.6 0.6 0.6 1"/>
  <geom type="sphere" size="0.4" pos="0 0 0.4" rgba="0.8 0.1 0.05 1"/>
  <geom type="cylinder" size="0.2 0.5" pos="1 0.5 0.5" rgba="0.1 0.3 0.8 1"/>
</worldbody></mujoco>"""


def make_camera(meshcat: geometry.Meshcat) -> Callable[[RigidTransform], npt.NDArray[np.uint8]]:
    builder = DiagramBuilder()
    plant, scene_graph = AddMultibodyPlantSceneGraph(builder, 0)
    Parser(plant).AddModelsFromString(MODEL, "xml")
    plant.Finalize()
    sun = geometry.LightParameter(frame="world", direction=[1, 1, -2], intensity=3)
    params = geometry.RenderEngineVtkParams(
        lights=[sun, geometry.LightParameter()], cast_shadows=True, force_to_pbr=True
    )
    scene_graph.AddRenderer("farlight", farlight.drake.RenderEngine(scene_graph, params))
    geometry.MeshcatVisualizer.AddToBuilder(builder, scene_graph, meshcat)
    diagram = builder.Build()
    context = diagram.CreateDefaultContext()
    diagram.ForcedPublish(context)
    lens = CameraInfo(640, 480, np.radians(75))  # Meshcat's.
    core = geometry.RenderCameraCore(
        "farlight", lens, geometry.ClippingRange(0.1, 100), RigidTransform()
    )

    def draw(pose: RigidTransform) -> npt.NDArray[np.uint8]:
        own = diagram.GetSubsystemContext(scene_graph, context)
        query = scene_graph.get_query_output_port().Eval(own)
        return np.array(
            query.RenderColorImage(
                geometry.ColorRenderCamera(core), scene_graph.world_frame_id(), pose
            ).data
        )

    return draw


def main(picture: str = "meshcat.png") -> None:
    meshcat = geometry.Meshcat(geometry.MeshcatParams(host="localhost"))
    draw = make_camera(meshcat)
    print(f"Open {meshcat.web_url()}/?tracked_camera=on, and {picture} follows its camera")
    last = None
    while True:
        pose = meshcat.GetTrackedCameraPose()
        if pose is not None and (last is None or not pose.IsExactlyEqualTo(last)):
            Image.fromarray(draw(last := pose)).save(picture)
        time.sleep(0.02)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Times the routes from Drake beside RenderEngineVtk, on the room of its lighting tutorial."""

import argparse
import statistics
import subprocess
import time
from pathlib import Path

import numpy as np
from PIL import Image
from pydrake import geometry
from pydrake.math import RigidTransform, RollPitchYaw, RotationMatrix
from pydrake.multibody.parsing import Parser
from pydrake.multibody.plant import AddMultibodyPlantSceneGraph
from pydrake.multibody.tree import Frame, ModelInstanceIndex
from pydrake.systems.framework import DiagramBuilder
from pydrake.systems.sensors import CameraInfo

import farlight.drake

ROOT = Path(__file__).resolve().parents[1]
MODELS = ROOT.parent / "shared" / "data" / "drake"


def lighting(models: Path) -> geometry.RenderEngineVtkParams:
    spots = [
        geometry.LightParameter(
            type="spot",
            frame="world",
            position=[x, y, 3],
            direction=[0, 0, -1],
            cone_angle=60,
            intensity=5,
            attenuation_values=[0, 0, 1],
        )
        for x in (-1, 1)
        for y in (-1, 1)
    ]
    window = geometry.LightParameter(frame="world", direction=[0, 1, -0.5], intensity=5)
    sky = models / "tutorials/environment_maps/env_home_office_full_lights.hdr"
    return geometry.RenderEngineVtkParams(
        lights=[*spots, window],
        environment_map=geometry.EnvironmentMap(texture=geometry.EquirectangularMap(path=str(sky))),
        cast_shadows=True,
        shadow_map_size=1024,
        exposure=1,
    )


def eye(frame: int) -> RigidTransform:
    """It starts at the pose of the tutorial's first picture."""
    position = np.array([1.222, 0.711 - 0.005 * frame, 1.445])
    z = np.array([0.453, 0.180, 1.090]) - position
    z /= np.linalg.norm(z)
    x = np.cross(z, [0, 0, 1]) / np.linalg.norm(np.cross(z, [0, 0, 1]))
    return RigidTransform(RotationMatrix(np.column_stack([x, np.cross(z, x), z])), position)


def main(models: Path, picture: str | None, size: tuple[int, int], url: str) -> None:
    builder = DiagramBuilder()
    plant, graph = AddMultibodyPlantSceneGraph(builder, 0)
    parser = Parser(plant)
    parser.package_map().Remove("drake_models")
    parser.package_map().Add("drake_models", str(models))
    room = "package://drake_models/tutorials/models/furnished_living_room.dmd.yaml"
    parser.AddModels(url=room)

    def add(path: str, body: str, parent: Frame, pose: RigidTransform) -> ModelInstanceIndex:
        (model,) = parser.AddModels(url=f"package://drake_models/{path}")
        plant.WeldFrames(parent, plant.GetFrameByName(body, model), pose)
        return model

    add("tutorials/models/wooden_table.sdf", "table", plant.world_frame(), RigidTransform())
    top = plant.GetFrameByName("table_top_center")
    add("tutorials/models/tea_set.sdf", "tea_set", top, RigidTransform([0.3, -0.05, 0]))
    arm = add(
        "iiwa_description/urdf/iiwa14_no_collision.urdf", "base", top, RigidTransform([-0.3, 0, 0])
    )
    hand = RigidTransform(RollPitchYaw(np.pi / 2, 0, np.pi / 2), [0, 0, 0.114])
    add(
        "wsg_50_description/sdf/schunk_wsg_50_with_tip.sdf",
        "body",
        plant.GetFrameByName("iiwa_link_7"),
        hand,
    )
    # Drake's client needs one shape that is not glTF.
    plant.RegisterVisualGeometry(
        plant.world_body(), RigidTransform([0, 0, -1]), geometry.Sphere(0.01), "speck", [1, 1, 1, 1]
    )
    plant.Finalize()
    engines = {
        "RenderEngineVtk": geometry.MakeRenderEngineVtk(lighting(models)),
        "farlight.drake": farlight.drake.RenderEngine(graph, lighting(models)),
        "RenderEngineGltfClient": geometry.MakeRenderEngineGltfClient(
            geometry.RenderEngineGltfClientParams(base_url=url)
        ),
    }
    for name, engine in engines.items():
        graph.AddRenderer(name, engine)
    diagram = builder.Build()
    context = diagram.CreateDefaultContext()
    query = graph.get_query_output_port().Eval(graph.GetMyContextFromRoot(context))
    joints = np.array([1.13, 0.79, 0.03, -2.09, -1.19, 1.16, -0.3])
    pictures = []
    print("| Milliseconds | Colour | Depth | Label |\n|---|---|---|---|")
    for name in engines:
        core = geometry.RenderCameraCore(
            name,
            CameraInfo(*size, np.radians(40.8)),
            geometry.ClippingRange(0.1, 100),
            RigidTransform(),
        )
        color, depth = (
            geometry.ColorRenderCamera(core),
            geometry.DepthRenderCamera(core, geometry.DepthRange(0.1, 100)),
        )
        medians = []
        for draw, camera in (
            (query.RenderColorImage, color),
            (query.RenderDepthImage, depth),
            (query.RenderLabelImage, color),
        ):
            seconds: list[float] = []
            for frame in range(0, 40, 1 if name == "farlight.drake" else 5):
                if sum(seconds[1:]) > 5:
                    break
                plant.SetPositions(plant.GetMyContextFromRoot(context), arm, joints + frame / 200)
                start = time.perf_counter()
                draw(camera, graph.world_frame_id(), eye(frame))
                seconds.append(time.perf_counter() - start)
            medians.append(f"{1000 * statistics.median(seconds[1:]):.0f}")
        print(f"| `{name}` | {' | '.join(medians)} |", flush=True)
        pictures.append(
            np.array(query.RenderColorImage(color, graph.world_frame_id(), eye(0)).data)
        )
    if picture:
        Image.fromarray(np.hstack(pictures)[..., :3]).save(picture)


if __name__ == "__main__":
    options = argparse.ArgumentParser("./dev bench-drake", description=__doc__)
    options.add_argument("--models", type=Path, default=MODELS, help="a copy of drake_models")
    options.add_argument("--picture", help="gets each route's first image")
    options.add_argument("--size", type=int, nargs=2, default=(640, 480))
    given = options.parse_args()
    command = [
        str(ROOT / "build/farlight"),
        "serve",
        "--grpc=127.0.0.1:0",
        "--http=127.0.0.1:0",
        "--exit-with-stdin",
        "--log-level=warn",
    ]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:
        assert server.stdout is not None
        address = next(line for line in server.stdout if "HTTP" in line).split()[-1]
        main(given.models.resolve(), given.picture, tuple(given.size), f"http://{address}")

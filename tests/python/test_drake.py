"""Both routes from real Drake, against its own RenderEngineVtk."""

import gc
import runpy

import numpy as np
import pytest
from pydrake import geometry as g
from pydrake.lcm import DrakeLcm
from pydrake.math import RigidTransform
from pydrake.multibody.parsing import Parser
from pydrake.multibody.plant import AddMultibodyPlantSceneGraph
from pydrake.systems.framework import DiagramBuilder
from pydrake.systems.sensors import ApplyCameraConfig, CameraConfig

import farlight.drake
from conftest import DEMO, ROOT, eventually, metrics, serving
from drake_scene import DONT_CARE, EMPTY, Stage, looking, write_meshes

ROUTES = pytest.mark.parametrize("route", ["adapter", "http"])
Light = g.LightParameter
SKY = g.EnvironmentMap(texture=g.EquirectangularMap(path=str(DEMO / "studio.hdr")))


@pytest.fixture
def stage(client, server):
    return Stage(client, f"http://{server[2]}")


def labels(stage, route):
    image = stage.draw(route, "Label")
    return np.where(image == DONT_CARE, EMPTY, image) if route == "http" else image


@ROUTES
@pytest.mark.parametrize("depth_range", [(0.1, 9), (2.3, 3.1)])
def test_depth_and_labels_are_those_of_vtk(stage, route, depth_range, tmp_path):
    stage.furnish(tmp_path)
    theirs, ours = (stage.draw(name, "Depth", depth_range) for name in ("vtk", route))
    assert np.isclose(ours, theirs, 0, 1e-3).mean() > 0.9995
    expected = stage.draw("vtk", "Label")
    assert len(np.unique(expected)) == 11
    assert (labels(stage, route) == expected).mean() > 0.9995


@ROUTES
def test_a_half_space(stage, route):
    stage.add(1, g.HalfSpace(), [0, 0, 0], rpy=(0.1, 0, 0))
    assert (
        np.isclose(stage.draw(route, "Depth"), stage.draw("vtk", "Depth"), 0, 1e-3).mean() > 0.9995
    )
    assert (labels(stage, route) == stage.draw("vtk", "Label")).mean() > 0.9995


def test_geometry_with_no_label_gets_vtk_s_default(stage):
    box = g.GeometryInstance(RigidTransform(), g.Box(1, 1, 1), "box")
    box.set_perception_properties(g.PerceptionProperties())
    stage.graph.RegisterGeometry(stage.context, stage.source, stage.graph.world_frame_id(), box)
    for name in ("vtk", "adapter"):
        assert stage.draw(name, "Label")[240, 320] == DONT_CARE


def test_what_is_not_to_be_rendered_is_left_out_of_labels_alone(stage):
    for name in ("vtk", "http"):  # They abort on this label.
        stage.graph.RemoveRenderer(stage.context, name)
    stage.pose = looking([0, -2, 0], [0, 0, 0])
    stage.add(1, g.Box(1, 1, 1), [0, 0, 0])
    stage.add(g.RenderLabel.kDoNotRender, g.Box(1, 1, 1), [0, -1, 0])
    for _ in range(2):
        assert stage.draw("adapter", "Depth")[240, 320] == pytest.approx(0.5)
        assert stage.draw("adapter", "Label")[240, 320] == 1


LIGHTINGS = {
    "headlamp": {},
    "directional": {"lights": [Light(frame="world", direction=[-0.5, 0.6, -1])]},
    "on the camera": {"lights": [Light(direction=[0.3, 0.3, 1], intensity=1.2)]},
    "point": {
        "lights": [
            Light(type="point", position=[0.6, -0.4, 0.5], attenuation_values=[0.5, 0.1, 0.05])
        ]
    },
    "spot": {
        "lights": [
            Light(
                type="spot",
                frame="world",
                position=[0.5, -1.1, 1.1],
                direction=[-0.5, 1.1, -1],
                cone_angle=60,
                color=g.Rgba(1, 0.8, 0.7),
            )
        ]
    },
    "exposure": {"exposure": 1.5},
    "environment": {"environment_map": SKY},
}


# In Phong's model, an exposure brings no filmic curve here.
@pytest.mark.parametrize(
    ("lighting", "pbr"),
    [(name, pbr) for name in LIGHTINGS for pbr in (False, True) if pbr or name != "exposure"],
)
def test_each_object_has_vtk_s_colour(client, lighting, pbr, tmp_path):
    stage = Stage(client, **LIGHTINGS[lighting]).furnish(tmp_path, gltf=pbr)
    theirs, ours = (stage.draw(name, "Color") for name in ("vtk", "adapter"))
    assert (ours[..., 3] == 255).all()
    objects = stage.draw("vtk", "Label")
    for label in stage.ids:
        expected = theirs[objects == label, :3].mean(axis=0)
        assert ours[objects == label, :3].mean(axis=0) == pytest.approx(
            expected, abs=0.1 * expected.max()
        )


@ROUTES
def test_opacity_counts_in_colour_but_not_in_depth(stage, route):
    stage.pose = looking([0, -2, 0], [0, 0, 0])
    stage.add(1, g.Box(1, 0.1, 1), [0, 0, 0], (0, 0, 1))
    stage.add(2, g.Box(1, 0.1, 1), [0, -1, 0], (1, 0, 0, 0.5))
    red, green, blue, _ = stage.draw(route, "Color")[200, 200]
    assert min(red, blue) > green + 60
    assert stage.draw(route, "Depth")[200, 200] == pytest.approx(0.95)
    assert labels(stage, route)[200, 200] == 2


def test_textures_arrive_over_http(stage, tmp_path):
    stage.furnish(tmp_path)
    objects = stage.draw("vtk", "Label")
    theirs, ours = (stage.draw(name, "Color").astype(int) for name in ("vtk", "http"))
    for label in (300, 20000):
        orange = [
            image[objects == label, 0] > image[objects == label, 2] for image in (theirs, ours)
        ]
        assert (orange[0] == orange[1]).mean() > 0.93
    assert 0.1 < orange[0].mean() < 0.9


def test_drake_shows_the_server_s_sentences(stage, client, server, tmp_path):
    write_meshes(tmp_path)
    lone = (tmp_path / "tent.gltf").read_text().replace("Camera Node", "eye")
    (tmp_path / "tent.gltf").write_text(lone)
    stage.add(1, g.Mesh(tmp_path / "tent.gltf"), [0, 0, 0])
    with pytest.raises(RuntimeError, match="add any other shape"):
        stage.draw("http", "Color")
    with pytest.raises(RuntimeError, match="no preset named 'studio'"):
        Stage(client, f"http://{server[2]}", "render/studio").draw("http", "Color")


def test_a_token_goes_in_the_path(client):
    token = "a-token-of-16-letters"
    with serving(f"--token={token}") as (_, _, http):
        assert (Stage(client, f"http://{http}/token/{token}").draw("http", "Depth") == np.inf).all()
        with pytest.raises(RuntimeError, match="needs a token"):
            Stage(client, f"http://{http}").draw("http", "Depth")


def test_taking_turns_between_images_edits_nothing(client, tmp_path, monkeypatch):
    stage = Stage(client).furnish(tmp_path)
    versions, render = [], farlight.Session.render

    def noted(*arguments, **options):
        versions.append((frames := render(*arguments, **options)).scene_version)
        return frames

    monkeypatch.setattr(farlight.Session, "render", noted)
    for kind in ("Color", "Depth", "Label") * 2:
        stage.draw("adapter", kind)
    assert versions == [2] + [3] * 5


def test_clones_go_their_own_ways_and_close_their_sessions(client, tmp_path):
    idle = client.info().open_sessions
    stage = Stage(client).furnish(tmp_path)
    whole, original = stage.draw("adapter", "Label"), stage.context
    stage.context = original.Clone()
    stage.engine.follow(stage.context)
    stage.graph.RemoveGeometry(stage.context, stage.source, stage.ids[300])
    stage.graph.ChangeShape(stage.context, stage.source, stage.ids[1], g.Box(0.5, 0.1, 0.1))
    changed = stage.draw("adapter", "Label")
    assert 300 not in changed
    assert (changed == stage.draw("vtk", "Label")).mean() > 0.9995
    assert client.info().open_sessions == idle + 2
    stage.context = original
    assert (stage.draw("adapter", "Label") == whole).all()
    del stage, original
    gc.collect()
    assert client.info().open_sessions == idle


@pytest.mark.parametrize("first", [True, False])
def test_a_sensor_follows_a_plant_and_only_poses_are_sent(client, server, first, tmp_path):
    write_meshes(tmp_path)
    builder = DiagramBuilder()
    plant, graph = AddMultibodyPlantSceneGraph(builder, 0)
    visual = f'<visual><geometry><mesh filename="file://{tmp_path}/tent.obj"/></geometry></visual>'
    steps = [
        lambda: graph.AddRenderer("farlight", farlight.drake.RenderEngine(graph, client=client)),
        lambda: Parser(plant).AddModelsFromString(
            f'<robot name="r"><link name="tent">{visual}</link></robot>', "urdf"
        ),
    ]
    for step in steps if first else steps[::-1]:
        step()
    plant.Finalize()
    for name in ("farlight", "vtk"):
        ApplyCameraConfig(
            CameraConfig(name=name, renderer_name=name, depth=True, lcm_bus="none"),
            builder,
            lcm=DrakeLcm("memq://"),
        )
    diagram = builder.Build()
    context = diagram.CreateDefaultContext()
    uploads = set()
    for x in (0, 0.2, -0.1):
        plant.SetFreeBodyPose(
            plant.GetMyContextFromRoot(context),
            plant.GetBodyByName("tent"),
            RigidTransform([x, 0, 1]),
        )
        sensors = [
            diagram.GetSubsystemByName(f"rgbd_sensor_{name}") for name in ("farlight", "vtk")
        ]
        ours, theirs = (
            s.depth_image_32F_output_port().Eval(s.GetMyContextFromRoot(context)).data
            for s in sensors
        )
        assert np.isfinite(theirs).mean() > 0.05
        assert np.isclose(ours, theirs, 0, 1e-3).mean() > 0.9995
        uploads.add(metrics(server[2])["device_uploads_total"])
    assert len(uploads) == 1


@pytest.fixture
def _collected():
    """Meshcat aborts if it is collected on another thread than made it."""
    yield
    gc.collect()


@pytest.mark.usefixtures("_collected")
def test_the_example_draws_from_meshcat_s_camera(browser):
    example = runpy.run_path(ROOT / "examples" / "drake_meshcat.py")
    meshcat = g.Meshcat(g.MeshcatParams(host="127.0.0.1", port=0))
    draw = example["make_camera"](meshcat)
    with browser.new_context(viewport={"width": 200, "height": 150}) as context:
        context.new_page().goto(meshcat.web_url() + "/?tracked_camera=on")
        pose = eventually(meshcat.GetTrackedCameraPose)
    picture = draw(pose).astype(int)
    assert (picture[..., 0] > picture[..., 2] + 50).mean() > 0.005

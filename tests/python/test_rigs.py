"""What moves inside a model, and the lights, cameras, points and lines that it holds."""

import json

import numpy as np
import pytest
from PIL import Image

import farlight
from conftest import run
from gltf import FRONT, SQUARE, Gltf

PIXELS_A_METRE = 20


def scene_of(model, engine="raster", **fields):
    camera = {"name": "main", "width": 120, "height": 120, "orthographic": {"height": 6}}
    return {
        "objects": [{"name": "m", "model": model, "label": 1} | fields],
        "cameras": [camera | {"pose": FRONT}],
        "settings": {"engine": engine, "samples": 4, "tone_map": "none"},
    }


def outline(session, *poses, **step):
    """Left, bottom, right and top in the file's frame, as colour and label both show them."""
    frame = session.render(*poses, outputs=["label", "radiance"], **step)["main"]
    assert np.mean((frame.radiance[..., 0] > 0.2) != (frame.label == 1)) < 0.005
    rows, columns = np.nonzero(frame.label)
    edges = np.array([columns.min() - 60, 59 - rows.max(), columns.max() - 59, 60 - rows.min()])
    return pytest.approx(edges / PIXELS_A_METRE, abs=0.051)


@pytest.mark.parametrize(
    ("curve", "values", "x"),
    [
        ("LINEAR", [0, 2], 0.5),
        ("STEP", [0, 2], 0),
        # Hermite's basis at a quarter of 2 s: 2 * 5/32 + 2 * (3 * 9/64 + 1 * 3/64).
        ("CUBICSPLINE", [9, 0, 3, -1, 2, 9], 1.25),
    ],
)
def test_time_drives_each_kind_of_curve(client, tmp_path, engine, curve, values, x):
    gltf = Gltf().animate("translation", [1, 3], np.outer(values, [1, 0, 0]), curve)
    session = client.open(scene_of(gltf.save(tmp_path), engine))
    for time, expected in ((1.5, x), (0.5, 0), (3, 2), (4.5, x), (1.5, x)):
        assert outline(session, time=time) == [expected - 0.5, -0.5, expected + 0.5, 0.5]
    held = {"objects": [{"name": "m", "loop": False}]}
    assert outline(session, time=4.5, change=held) == [1.5, -0.5, 2.5, 0.5]


def test_a_turn_takes_the_short_way_at_an_even_rate(client, tmp_path):
    gltf = Gltf().animate("rotation", [0, 1], [[0, 0, 0, 1], [0, 0, -(0.5**0.5), -(0.5**0.5)]])
    gltf["nodes"][0]["scale"] = [4, 0.2, 1]
    x, y = np.array([[2, 0.1], [0.1, 2]]) @ [np.cos(np.pi / 6), np.sin(np.pi / 6)]
    assert outline(client.open(scene_of(gltf.save(tmp_path))), time=1 / 3) == [-x, -y, x, y]


def test_animations_that_do_not_clash_play_unless_one_is_chosen(client, tmp_path):
    gltf = Gltf().animate("translation", [0], [[1, 0, 0]], name="right")
    gltf.animate("translation", [0], [[-1, 0, 0]], name="left").animate("scale", [0], [[2, 2, 2]])
    path = gltf.save(tmp_path)
    assert outline(client.open(scene_of(path))) == [0, -1, 2, 1]
    assert outline(client.open(scene_of(path, animation="left"))) == [-1.5, -0.5, -0.5, 0.5]
    assert outline(client.open(scene_of(path, animation=""))) == [-0.5, -0.5, 0.5, 0.5]
    with pytest.raises(farlight.InvalidInputError, match="named 'lefft'; did you mean 'left'"):
        client.open(scene_of(path, animation="lefft"))


def test_morph_targets_add_up_by_their_weights(client, tmp_path, engine):
    gltf = Gltf()
    shifts = (SQUARE * [4, 0, 0], [[0, 2, 0]] * 4)
    gltf.primitive["targets"] = [{"POSITION": gltf.accessor(shift)} for shift in shifts]
    gltf["meshes"][0]["weights"] = [0.25, 0.5]
    assert outline(client.open(scene_of(gltf.save(tmp_path), engine))) == [-1, 0.5, 1, 1.5]
    gltf.animate("weights", [0, 1], [0, 0, 1, -1])
    assert outline(client.open(scene_of(gltf.save(tmp_path), engine)), time=0.5) == [
        -1.5,
        -1.5,
        1.5,
        -0.5,
    ]


def skinned():
    """The square's left side follows "root", and its right side half that and half "tip"."""
    gltf = Gltf()
    gltf["nodes"][0] |= {"skin": 0, "translation": [9, 9, 9]}  # A skin ignores its node.
    gltf["nodes"] += [{"name": "root", "children": [2]}, {"name": "tip", "translation": [1, 0, 0]}]
    gltf["scenes"][0]["nodes"].append(1)
    unbind = np.array([np.eye(4), np.eye(4)])
    unbind[1, 3, 0] = -1
    gltf.add("skins", {"joints": [1, 2], "inverseBindMatrices": gltf.accessor(unbind)})
    weights = [[1, 0, 0, 0], [0.5, 0.5, 0, 0], [0.5, 0.5, 0, 0], [1, 0, 0, 0]]
    gltf.primitive["attributes"] |= {
        "JOINTS_0": gltf.accessor([[0, 1, 0, 0]] * 4, "<u2"),
        "WEIGHTS_0": gltf.accessor(weights),
    }
    return gltf


def test_a_skin_follows_its_posed_joints(client, tmp_path, engine):
    session = client.open(scene_of(skinned().save(tmp_path), engine))
    assert outline(session) == [-0.5, -0.5, 0.5, 0.5]
    assert outline(session, {"m/tip": {"position": [3, 0, 0]}}) == [-0.5, -0.5, 1.5, 0.5]
    assert outline(session, {"m/root": {"position": [0, 1, 0]}}) == [-0.5, 0.5, 1.5, 1.5]
    with pytest.raises(farlight.InvalidInputError, match="'m' has no node named 'top'; did you"):
        session.render({"m/top": {}})


def test_flow_follows_a_skin_and_an_animation(client, tmp_path):
    path = skinned().animate("translation", [0, 1], [[0, 0, 0], [0, 1, 0]], node=1).save(tmp_path)
    flow = client.render(
        scene_of(path),
        outputs=["flow"],
        flow_poses={"m/tip": {"position": [3, 0, 0]}},
        flow_time=0.5,
    )["main"].flow
    # The square covers columns 50 to 69, and stretches from one metre to two.
    np.testing.assert_allclose(flow[60, 50:70, 0], np.arange(20) + 0.5, atol=1e-3)
    np.testing.assert_allclose(flow[60, 50:70, 1], -0.5 * PIXELS_A_METRE, atol=1e-3)


def test_a_thing_can_hang_on_a_node(client, tmp_path):
    path = skinned().animate("translation", [0, 1], [[1, 0, 0], [1, 2, 0]], node=2).save(tmp_path)
    scene = scene_of(path, scale=[2, 2, 2])
    scene["cameras"].append({"name": "wrist", "parent": "m/tip", "pose": {"position": [0, 0, 1]}})
    scene["objects"].append({"name": "tool", "parent": "m/tip", "sphere": {"radius": 0.2}})
    session = client.open(scene)
    frames = session.render(time=0.5, outputs=["objects"])
    np.testing.assert_allclose(frames["wrist"].pose[:3, 3], [2, -1, 2], atol=1e-9)
    np.testing.assert_allclose(frames["main"].objects["tool"].world_from_object[:3, 3], [2, 0, 2])
    with pytest.raises(farlight.InvalidInputError, match="'m' has no node named 'tip'"):
        session.update(change={"objects": [{"name": "m", "model": Gltf().save(tmp_path)}]})


def test_a_file_s_spot_shines_as_its_extension_says(client, tmp_path, engine):
    gltf = Gltf().extend("specular", specularFactor=0)
    gltf["nodes"][0]["scale"] = [6, 6, 6]
    cone = {"innerConeAngle": 0.3, "outerConeAngle": 0.7}
    light = {"type": "spot", "intensity": 50, "color": [1, 0.5, 0], "range": 4, "spot": cone}
    gltf["extensions"] = {"KHR_lights_punctual": {"lights": [light]}}
    node = {"translation": [0, 0, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}}
    gltf["scenes"][0]["nodes"].append(gltf.add("nodes", node))
    session = client.open(scene_of(gltf.save(tmp_path), engine))
    seen = session.render(outputs=["radiance"], settings={"samples": 64})["main"].radiance[60]
    d = np.hypot(np.hypot((np.arange(120) - 59.5) / PIXELS_A_METRE, 0.025), 2)
    fade = np.clip((2 / d - np.cos(0.7)) / (np.cos(0.3) - np.cos(0.7)), 0, 1) ** 2
    expected = 50 * fade * (1 - (d / 4) ** 4) / d**2 * (2 / d) / np.pi
    np.testing.assert_allclose(seen, np.outer(expected, [1, 0.5, 0]), atol=0.02)
    dark = {"objects": [{"name": "m", "own_lights": False}]}
    headlit = session.render(change=dark, outputs=["radiance"])["main"].radiance
    np.testing.assert_allclose(headlit[60, 60], 1, atol=0.01)


def test_a_file_s_camera_is_drawn_by_name(client, tmp_path):
    gltf = Gltf()
    lens = {"yfov": 2 * np.arctan(0.25), "aspectRatio": 1.5, "znear": 0.1}
    camera = gltf.add("cameras", {"type": "perspective", "perspective": lens})
    node = {"name": "shot", "camera": camera, "translation": [0.5, 0.25, 4]}
    gltf["scenes"][0]["nodes"].append(gltf.add("nodes", node))
    session = client.open(scene_of(gltf.save(tmp_path)))
    assert list(session.render()) == ["main"]
    frame = session.render(cameras=["m/shot"], outputs=["depth"])["m/shot"]
    expected = np.full((480, 720), np.inf)
    expected[180:420, 120:360] = 4
    np.testing.assert_allclose(frame.depth, expected, rtol=1e-6)


def test_a_variant_replaces_materials(client, tmp_path, engine):
    gltf = Gltf(baseColorFactor=[1, 0, 0, 1])
    blue = {"pbrMetallicRoughness": {"baseColorTexture": gltf.texture([[[0, 0, 255]]])}}
    mapping = {"material": gltf.add("materials", blue), "variants": [1]}
    gltf.primitive["extensions"] = {"KHR_materials_variants": {"mappings": [mapping]}}
    gltf["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "a"}, {"name": "b"}]}}
    path = gltf.save(tmp_path)
    for variant, color in (("", [1, 0, 0]), ("a", [1, 0, 0]), ("b", [0, 0, 1])):
        frame = client.render(
            scene_of(path, engine, variant=variant), outputs=["albedo", "radiance"]
        )
        assert list(frame["main"].albedo[60, 60]) == color
        assert np.argmax(frame["main"].radiance[60, 60]) == np.argmax(color)


@pytest.mark.parametrize(
    ("mode", "sides"), [(0, [0, 0, 0, 0]), (1, [1, 0, 1, 0]), (2, [1, 1, 1, 1]), (3, [1, 1, 1, 0])]
)
def test_points_and_lines_are_drawn(client, tmp_path, engine, mode, sides):
    gltf = Gltf(baseColorFactor=[0, 1, 0, 1])
    del gltf.primitive["indices"], gltf.primitive["attributes"]["NORMAL"]
    gltf.primitive["mode"] = mode
    scene = scene_of(gltf.save(tmp_path), engine)
    scene["cameras"][0] |= {"width": 601, "height": 601, "orthographic": {"height": 601 / 500}}
    green = client.render(scene, outputs=["radiance"])["main"].radiance[..., 1]
    np.testing.assert_allclose(green[[550, 300, 50, 300], [300, 550, 300, 50]], sides, atol=0.01)
    assert green[300, 300] == 0
    assert green[549:552, 49:52].max() > 0.99


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda g: g["skins"][0].update(joints=[1]), r"names joint 1, but skins\[0\] has 1"),
        (lambda g: g["skins"][0].update(joints=[1, 7]), r"skins\[0\]: it refers to nodes\[7\]"),
        (lambda g: g.animate("scale", [1, 0], [[1, 1, 1]] * 2), "times in rising order"),
        (lambda g: g.animate("rotation", [0], [[1, 1, 1]]), "output has 3 numbers; expected 4"),
        (lambda g: g.animate("scale", [0], [[np.nan] * 3]), r"channels\[0\]: output: .* holds nan"),
        (lambda g: g.primitive.update(targets=[{"POSITION": 3}]), r"targets\[0\]: POSITION has 6"),
    ],
)
def test_a_damaged_rig_is_refused_with_its_place(client, tmp_path, spoil, message):
    spoil(gltf := skinned())
    with pytest.raises(farlight.InvalidInputError, match=message):
        client.open(gltf.save(tmp_path))


def test_a_model_alone_is_framed_lit_and_reported(tmp_path):
    gltf = skinned().extend("dispersion")
    gltf["nodes"][1]["scale"] = [300, 200, 1]
    path = gltf.save(tmp_path)
    report = json.loads(run("inspect", path, "--json").stdout)
    np.testing.assert_allclose(report["size"], [300, 0, 200], atol=1e-4)
    assert (report["triangles"], report["up_axis"]) == (2, "y")
    assert report["nodes"] == ["card", "root", "tip"]
    assert "millimetres" in report["hint"]
    assert "'KHR_materials_dispersion' is ignored" in run("inspect", path).stdout

    run("render", path, "--out", tmp_path, "--outputs=color,depth", check=True)
    rows, columns = np.nonzero(np.isfinite(np.load(tmp_path / "main/000000.depth.npy")))
    assert 0 < columns.min() < 80
    assert 560 < columns.max() < 639
    assert 0 < rows.min() < rows.max() < 479
    color = np.array(Image.open(tmp_path / "main/000000.color.png"))
    assert 60 < color[5, 5, 0] < color[240, 320, 0] - 30 < 220

"""The other tests shade pixels as this machine does. These hold every other way to the same."""

import os
from unittest import mock

import numpy as np
import pytest

import farlight
from conftest import ROOT, wall_scene

EYE = {
    "name": "main",
    "width": 161,
    "height": 119,
    "pose": {"position": [0.4, -2.2, 1.2], "look_at": [0, 0, 0.3]},
}
FISHEYE = {
    "intrinsics": {"fx": 80, "fy": 80, "cx": 80, "cy": 59},
    "distortion": {"fisheye": [0, 0, 0, 0]},
}
PROFILE = "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 3 1 1 2 0 0 0\n1 1 0\n0 45 90\n0\n3 1 0\n"


def thing(name, x, y, shape, **material):
    return {"name": name, "pose": {"position": [x, y, 0.3]}, "material": material} | shape


def lamp(name, kind, x, y, z=1.6, **more):
    pose = {"position": [x, y, z], "look_at": [0, 0.1, 0]}
    return {"name": name, "intensity": 1, "pose": pose} | kind | more


def scenes(folder):
    (folder / "lamp.ies").write_text(PROFILE)
    ball, box = {"sphere": {"radius": 0.3}}, {"box": {"size": [0.4, 0.3, 0.6]}}
    plain = {
        "objects": [
            {"name": "floor", "plane": {"size": [4, 4]}, "material": {"roughness": 0.1}},
            thing("metal", -0.7, 0, ball, metallic=1, roughness=0.3),
            thing("glowing", 0, 0.5, box, base_color=[0.8, 0.1, 0.1], emissive=[0, 0, 0.3]),
        ],
        "lights": [
            lamp("sun", {"directional": {}}, 1, -1),
            lamp("spot", {"spot": {"cone_deg": 40}}, -1, -1),
            lamp("bulb", {"point": {}}, 0.3, 0, 1, profile=folder / "lamp.ies"),
        ],
        "environment": {"map": ROOT / "examples/demo/studio.hdr", "skybox": True},
        "cameras": [EYE],
    }
    clear = [
        thing("veil", 0.7, 0, box, base_color=[0.2, 0.4, 0.9, 0.5]),
        thing("glass", 0, -0.6, ball, transmission=1, roughness=0),
    ]
    sized = [
        lamp("rect", {"rect": {"size": [0.6, 0.3]}}, -1, 0, intensity=9),
        lamp("disk", {"disk": {"radius": 0.2}}, 1, 0, intensity=9),
        lamp("ball", {"sphere": {"radius": 0.1}}, 0, -1, intensity=30),
    ]
    many = [
        lamp(
            f"l{i}",
            {"point": {}, "range": 1},
            i % 12 / 4 - 1.4,
            i // 12 / 4 - 1.4,
            0.7,
            cast_shadows=False,
        )
        for i in range(140)
    ]
    high = {"settings": {"quality": "high", "tone_map": "aces"}}
    return {
        "plain": plain,
        "high": plain | high | {"lights": sized},
        "clear": plain
        | {
            "objects": plain["objects"] + clear,
            "settings": {"ambient_occlusion": True, "reflections": True},
        },
        "listed": plain | {"lights": many, "settings": {"tone_map": "filmic"}},
        "lens": plain | {"cameras": [EYE | FISHEYE], "settings": {"tone_map": "direct"}},
        "sharp lens": plain | high | {"cameras": [EYE | FISHEYE]},
    }


def draw(lanes, folder):
    with mock.patch.dict(os.environ, FARLIGHT_MAX_LANES=lanes), farlight.connect() as client:
        return {
            name: client.render(scene, outputs=["color", "radiance"])["main"]
            for name, scene in scenes(folder).items()
        }


@pytest.fixture(scope="module")
def widest(tmp_path_factory):
    return draw("16", tmp_path_factory.mktemp("widest"))


@pytest.mark.parametrize("lanes", ["0", "4"], ids=["as on a GPU", "with no AVX"])
def test_each_way_gives_the_same_picture(widest, lanes, tmp_path):
    """Rounding may send the odd ray to the next texel, or an edge the other way."""
    for name, frame in draw(lanes, tmp_path).items():
        expected = widest[name]
        assert expected.color.std() > 10, name
        near = np.isclose(frame.radiance, expected.radiance, rtol=0.01, atol=1e-4)
        assert near.mean() > 0.99, name
        assert frame.radiance.mean() == pytest.approx(expected.radiance.mean(), rel=1e-3), name
        assert np.mean(np.abs(frame.color.astype(int) - expected.color) <= 1) > 0.995, name


def test_avx2_and_avx512_give_the_same_bytes(widest, tmp_path):
    """So a farm may have both."""
    for name, frame in draw("8", tmp_path).items():
        assert np.array_equal(frame.radiance, widest[name].radiance), name
        assert np.array_equal(frame.color, widest[name].color), name


def test_a_lamp_that_faces_away_needs_no_shadow_map(client):
    away = {"position": [0, 0, -50], "direction": [0, 0, -1]}
    scene = wall_scene() | {"lights": [{"name": "l", "rect": {"size": [1, 1]}, "pose": away}]}
    assert not client.render(scene, outputs=["radiance"])["main"].radiance.any()

"""The raster engine's lights, with the path tracer or a formula as the judge."""

import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import farlight
from conftest import ROOT
from floor import MATTE, floor_points, floor_scene, lux, over, radiance

AIMED = {"pose": {"position": [0.3, 1.2, 0.9], "look_at": [0, 0, 0]}}
KINDS = {
    "directional": {"directional": {}},
    "sun": {"directional": {"angle_deg": 20}},
    "point": {"point": {}},
    "bulb": {"point": {"radius": 0.2}},
    "spot": {"spot": {"cone_deg": 70, "inner_cone_deg": 20}},
    "rect": {"rect": {"size": [1.5, 0.8]}},
    "disk": {"disk": {"radius": 0.6}},
    "sphere": {"sphere": {"radius": 0.5}},
    "triangle": {"triangle": {"a": [-0.8, -0.5, 0], "b": [0.8, -0.4, 0.1], "c": [0, 0.7, 0]}},
}


def error(seen, judged):
    return np.abs(seen - judged).sum() / judged.sum()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("material", "bound"),
    [
        (MATTE, 0.03),
        ({"metallic": 1, "roughness": 0.2}, 0.1),
        ({"metallic": 1, "roughness": 0.5}, 0.1),
        ({"base_color": [0, 0, 0], "roughness": 0.8}, 0.1),
    ],
)
def test_each_kind_of_light_agrees_with_the_tracer(client, kind, material, bound):
    scene = floor_scene(KINDS[kind] | AIMED, material=material)
    scene["cameras"] = [
        {
            "name": "main",
            "width": 96,
            "height": 72,
            "pose": {"position": [0, -1.6, 1.3], "look_at": [0, 0, 0]},
        }
    ]
    judged = radiance(client, scene, engine="path", samples=256)
    assert error(radiance(client, scene), judged) < bound


def test_a_panel_that_crosses_the_horizon_lights_as_lambert_says(client):
    wall = {
        "rect": {"size": [2, 2]},
        "cast_shadows": False,
        "pose": {"position": [0, 2.05, 0], "direction": [0, -1, 0]},
    }
    x, y, _ = floor_points().transpose(2, 0, 1)
    across, up = np.meshgrid((np.arange(100) + 0.5) / 50 - 1, (np.arange(100) + 0.5) / 100)
    away = (2.05 - y)[..., None, None]
    expected = (away * up / ((x[..., None, None] - across) ** 2 + away**2 + up**2) ** 2).mean(
        (2, 3)
    ) * 2
    np.testing.assert_allclose(lux(client, floor_scene(wall))[2:, :, 0], expected[2:], rtol=0.03)


@pytest.mark.parametrize("kind", ["directional", "point", "sphere", "rect"])
@pytest.mark.parametrize("shape", [{"plane": {"size": [9, 9]}}, {"sphere": {"radius": 0.3}}])
def test_a_mirror_keeps_its_highlight(client, kind, shape):
    camera = {
        "name": "main",
        "width": 320,
        "height": 240,
        "pose": {"position": [-0.3, -1.2, 0.9], "look_at": [0, 0, 0]},
    }
    mirror = {"name": "mirror", "material": {"metallic": 1, "roughness": 0}} | shape
    scene = {
        "objects": [mirror],
        "lights": [{"name": "lamp"} | KINDS[kind] | AIMED],
        "cameras": [camera],
    }
    assert radiance(client, scene).max() > 0.5


@pytest.mark.parametrize("kind", ["rect", "disk", "sphere", "triangle"])
def test_a_lamp_shows_on_request_and_changes_nothing_else(client, engine, kind):
    light = KINDS[kind] | over(1.5) | {"intensity": 7}
    scene = floor_scene(light | {"visible": True}, engine=engine)
    np.testing.assert_allclose(
        lux(client, scene), lux(client, floor_scene(light, engine=engine)), rtol=0.02
    )
    scene["cameras"][0]["pose"]["direction"] = [0, 0, 1]
    frame = client.render(scene, size=(256, 256), outputs=["radiance", "depth", "objects"])["main"]
    area = {"rect": 1.2, "disk": 0.36 * np.pi, "sphere": 0.25 * np.pi, "triangle": 0.92}[kind]
    assert frame.radiance[..., 0].mean() * 16 == pytest.approx(7 * area, rel=0.05)
    assert np.isinf(frame.depth).all()
    assert not frame.objects


@pytest.mark.parametrize("seed", range(3))
def test_hundreds_of_lights_add_up(client, seed):
    random = np.random.default_rng(seed)
    places = random.uniform([-3, -3, 0.3], [3, 3, 1.5], (300, 3))
    lights, expected = [], 0
    for i, (x, y, z) in enumerate(places):
        d = np.linalg.norm(floor_points() - [x, y, z], axis=-1)
        if i % 3:
            lights.append({"spot": {"cone_deg": 40, "inner_cone_deg": 0}} | over(z, x, y))
            share = (
                np.clip((z / d - np.cos(np.radians(40))) / (1 - np.cos(np.radians(40))), 0, 1) ** 2
            )
        else:
            lights.append({"point": {}, "range": 1.8, "cast_shadows": i % 2 == 0} | over(z, x, y))
            share = np.clip(1 - (d / 1.8) ** 4, 0, 1)
        expected += share * z / d**3
    np.testing.assert_allclose(lux(client, floor_scene(*lights))[..., 0], expected, rtol=0.01)


@pytest.mark.parametrize(
    ("kelvin", "x", "y"),
    [
        (2000, 0.5267, 0.4133),
        (2856, 0.4476, 0.4074),
        (4000, 0.3805, 0.3768),
        (6500, 0.3135, 0.3237),
        (10000, 0.2807, 0.2884),
        (20000, 0.2565, 0.2577),
    ],
)
def test_a_temperature_lies_on_the_planckian_locus(client, engine, kelvin, x, y):
    scene = floor_scene({"directional": {}, "temperature_k": kelvin} | over(1), engine=engine)
    xyz = [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]] @ lux(
        client, scene
    )[9, 9]
    assert xyz[:2] / xyz.sum() == pytest.approx([x, y], abs=0.001)
    assert xyz[1] == pytest.approx(1, abs=0.005)
    balanced = client.render(
        scene, settings={"white_balance_k": kelvin, "tone_map": "none", "exposure": np.pi / 4}
    )
    assert list(balanced["main"].color[9, 9]) == [137] * 3


@pytest.mark.parametrize("kind", ["point", "spot", "rect", "disk", "sphere", "triangle"])
def test_lumens_are_what_reaches_the_walls(client, kind):
    lamp = {"name": "lamp", "watts": 2, "pose": {"rpy_deg": [20, 30, 0]}} | KINDS[kind]
    session = client.open({"lights": [lamp]})
    heights = (np.arange(2000) + 0.5) / 1000 - 1
    turns = np.arange(2000) * np.pi * (3 - 5**0.5)
    ball = (
        np.stack([np.cos(turns), np.sin(turns), 0 * turns], -1) * np.sqrt(1 - heights**2)[:, None]
    )
    ball[:, 2] = heights
    for _ in range(2):
        flux = session.measure(5 * ball, -ball, settings={"samples": 64}).mean() * 4 * np.pi * 25
        assert flux == pytest.approx(2 * 683, rel=0.01)
        session.update(
            change={"lights": [{"name": "lamp", "spot": {"cone_deg": 100, "inner_cone_deg": 50}}]}
        )


def test_the_report_shares_out_a_view_and_balances_a_light(client, engine):
    glow = MATTE | {"base_color": [0.5, 0.5, 0.5], "emissive": [0.25] * 3}
    lights = [
        {"directional": {}, "intensity": 2 * np.pi} | over(1),
        {"ambient": {}, "intensity": 0},
    ]
    session = client.open(
        floor_scene(*lights, material=glow, engine=engine) | {"environment": {"color": [3, 3, 3]}}
    )
    report = session.light_report()
    assert report.lights == pytest.approx({"light0": 1, "light1": 0}, abs=0.01)
    assert (report.environment, report.emission) == pytest.approx((1.5, 0.25), abs=0.01)
    assert session.balance("light1", 2) == pytest.approx(6, rel=0.01)
    assert session.render(outputs=["radiance"])["main"].radiance.mean() == pytest.approx(
        5.75, rel=0.01
    )
    with pytest.raises(
        farlight.InvalidInputError, match="no light 'sun'; there are light0, light1"
    ):
        session.balance("sun")


@pytest.mark.parametrize(
    ("luminance", "color"), [(0.1, [0, 64, 255]), (10, [0, 200, 0]), (10**2.5, [255, 192, 0])]
)
def test_false_colour_has_a_hue_for_each_power_of_ten(client, engine, luminance, color):
    scene = floor_scene({"ambient": {}, "intensity": luminance}, engine=engine, exposure=9)
    seen = client.render(scene, outputs=["false_color.png"])["main"].false_color
    np.testing.assert_allclose(seen[9, 9], color, atol=1)


@pytest.mark.parametrize(
    ("light", "message"),
    [
        (
            {"directional": {}, "lumens": 5},
            "lumens: directional and ambient lights take an 'intensity'",
        ),
        ({"point": {}, "lumens": 5, "intensity": 1}, "give 'intensity' or 'lumens', not both"),
        ({"point": {}, "color": [1, 1, 1], "temperature_k": 3000}, "give it or 'color'"),
        ({"point": {}, "shadow_map_size": 1000}, "a power of two from 64 to 4096"),
        ({"spot": {"cone_deg": 20, "inner_cone_deg": 30}}, "an angle from 0 to cone_deg"),
    ],
)
def test_a_light_that_makes_no_sense_is_refused(client, light, message):
    with pytest.raises(farlight.InvalidInputError, match=message):
        client.open(floor_scene(light))


@pytest.mark.parametrize("tour", ["lighting", "environments"])
def test_a_tour_draws_the_sheets_that_the_docs_show(tmp_path, tour):
    subprocess.run([sys.executable, ROOT / "examples" / f"{tour}.py", tmp_path], check=True)
    shown = sorted((ROOT / "docs" / tour).iterdir())
    assert [path.name for path in shown] == sorted(path.name for path in tmp_path.iterdir())
    for path in shown:
        drawn, kept = (np.array(Image.open(each), int) for each in (tmp_path / path.name, path))
        assert np.abs(drawn - kept).mean() < 3, path.name

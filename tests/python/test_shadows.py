"""Penumbrae, partial shadows, and the switches of lights and objects."""

import numpy as np
import pytest

from floor import MATTE, floor_points, floor_scene, lux, over

SUN = {"directional": {}} | over(1)


def roof(height, **fields):
    """Over the half of the floor where x is negative."""
    return {
        "name": f"roof{height}",
        "plane": {"size": [10, 20]},
        "pose": {"position": [-5, 0, height]},
    } | fields


@pytest.mark.parametrize("height", [0.3, 1.2])
@pytest.mark.parametrize(
    "kind",
    [
        {"directional": {"angle_deg": 10}},
        {"spot": {"cone_deg": 50, "radius": 0.2}},
        {"sphere": {"radius": 0.3}},
        {"rect": {"size": [0.8, 0.2]}},
        {"disk": {"radius": 0.3}},
        {"triangle": {"a": [-0.4, 0, 0], "b": [0.4, 0, 0], "c": [0, 0.5, 0]}},
    ],
    ids=lambda kind: next(iter(kind)),
)
def test_a_penumbra_is_as_wide_as_the_tracer_s(client, kind, height):
    def width(**settings):
        view = {"span": height, "side": 96, "samples": 256, **settings}
        shaded = lux(client, floor_scene(kind | over(3), objects=[roof(height)], **view))
        open_floor = lux(client, floor_scene(kind | over(3), **view))
        lit = shaded[40:56, :, 0].sum(0) / open_floor[40:56, :, 0].sum(0)
        assert lit[0] < 0.01
        assert lit[-1] > 0.99
        assert lit.sum() == pytest.approx(48, abs=2)
        return np.sum(lit * (1 - lit))

    assert width(quality="high") == pytest.approx(width(engine="path"), rel=0.25)


def test_a_ball_s_soft_shadow_takes_as_much_light_as_the_tracer_s(client):
    ball = {"name": "ball", "sphere": {"radius": 0.3}, "pose": {"position": [0, 0, 0.7]}}
    light = {"disk": {"radius": 0.4}} | over(2)
    whole = lux(client, floor_scene(light))
    lost = [
        (whole - lux(client, floor_scene(light, objects=[ball]), **settings)).sum()
        for settings in ({"quality": "high"}, {"engine": "path"})
    ]
    assert lost[0] == pytest.approx(lost[1], rel=0.1)


@pytest.mark.parametrize(
    "light", [SUN, {"point": {}} | over(3), {"spot": {"cone_deg": 50}} | over(3)]
)
def test_transparent_surfaces_leave_their_share_of_the_light(client, engine, light):
    veil = roof(1, material={"base_color": [0, 0, 1, 0.25]})
    pane = roof(1.5, material={"base_color": [1, 0.5, 0], "transmission": 1, "roughness": 0})
    below = roof(-1, material={"base_color": [0, 0, 0, 0.5]})
    shares = lux(client, floor_scene(light, objects=[veil, pane, below], span=1), engine=engine)
    shares /= lux(client, floor_scene(light, span=1), engine=engine)
    np.testing.assert_allclose(
        shares[:, :28].mean((0, 1)), 0.75 * 0.923 * np.array([1, 0.5, 0]), atol=0.01
    )
    np.testing.assert_allclose(shares[:, 36:], 1, atol=0.01)


def test_a_tint_follows_what_casts_it(client):
    scene = floor_scene(SUN, objects=[roof(1, material={"base_color": [1, 1, 1, 0.5]})])
    session = client.open(scene)
    for x in (-5, -4, -6, -5):
        frame = session.render({"roof1": {"position": [x, 0, 1]}}, outputs=["radiance"])["main"]
        expected = np.where(floor_points()[9, :, 0] < x + 5, 0.5, 1)
        assert np.abs(np.pi * frame.radiance[9, :, 0] - expected).sum() < 0.6


@pytest.mark.parametrize("light", [SUN, {"disk": {"radius": 0.3}} | over(3)])
def test_an_object_can_cast_or_take_no_shadow(client, engine, light):
    whole = lux(client, floor_scene(light), engine=engine)
    scene = floor_scene(light, objects=[roof(1, cast_shadows=False)], engine=engine)
    np.testing.assert_allclose(lux(client, scene), whole, rtol=0.03)
    scene["objects"][1]["cast_shadows"] = True
    assert lux(client, scene)[:, :20].max() == 0
    scene["objects"][0]["receive_shadows"] = False
    np.testing.assert_allclose(lux(client, scene), whole, rtol=0.03)


def test_each_light_can_have_its_own_size_of_map(client):
    def blur(image):
        return np.sum((image > 0.05 * image.max()) & (image < 0.95 * image.max()))

    spot = {"spot": {"cone_deg": 45}, "attenuation": [1, 0, 0]} | over(3)
    lights = [
        spot | {"color": np.eye(3)[i], "shadow_map_size": size}
        for i, size in enumerate((256, 1024))
    ]
    row = lux(client, floor_scene(*lights, objects=[roof(1)], span=1, side=256))[128]
    assert blur(row[:, 0]) >= 3 * blur(row[:, 1]) > 0


@pytest.mark.parametrize(
    "light",
    [{"point": {}}, {"spot": {"cone_deg": 55}}, {"spot": {"cone_deg": 170}}, {"directional": {}}],
)
@pytest.mark.parametrize("distance", [3, 40])
def test_a_small_cube_on_a_vast_floor_has_a_sharp_shadow(client, light, distance):
    place = np.array([-0.6, 0, 0.8]) * distance
    cube = {"name": "cube", "box": {"size": [0.05] * 3}, "pose": {"position": [0, 0, 0.025]}}
    scene = floor_scene(
        light | {"attenuation": [1, 0, 0], "pose": {"position": place, "look_at": [0, 0, 0]}},
        objects=[cube],
    )
    scene["objects"][0] = {"name": "floor", "plane": {"size": [1000, 1000]}, "material": MATTE}
    scene["cameras"] = [
        {"name": "main", "pose": {"position": [0.1, 0, 0.3], "direction": [0, 0, -1]}}
    ]
    lit = lux(client, scene)[..., 0]
    scene["lights"][0]["cast_shadows"] = False
    lit /= np.maximum(lux(client, scene)[..., 0], 1e-9)
    x = 0.1 + (np.arange(640) - 319.5) * 0.3 * np.tan(np.pi / 8) / 240
    slope = 0.75 if "directional" in light else (0.025 - place[0]) / (place[2] - 0.05)
    edge = 0.025 + 0.05 * slope
    assert lit[240, (x > 0.03) & (x < edge - 0.002)].max() < 0.05
    assert lit[240, x > edge + 0.002].min() > 0.95
    assert lit[:100].min() > 0.99


def test_every_one_of_many_lights_casts_its_shadow(client):
    lights = [{"point": {}} | over(2, -0.5 - i / 40, i / 20 - 1) for i in range(40)]
    image = lux(client, floor_scene(*lights, objects=[roof(1)]))[..., 0]
    assert image[:, :36].max() < 1e-3 < 0.1 < image[:, 60:].min()


def test_a_shadow_s_edge_softens_with_distance_by_no_step(client):
    scene = floor_scene(SUN, objects=[roof(3)])
    pose = {"position": [0, -2, 1.5], "look_at": [0, 1, 0]}
    scene["cameras"] = [{"name": "main", "width": 640, "height": 480, "pose": pose}]
    lit = lux(client, scene)[40:-1, 280:360, 0]
    lit /= lit[:, -1:]
    widths = np.sum(lit * (1 - lit), axis=1)
    assert widths.max() > 2 * widths.min() > 0  # It spans more than one cascade.
    assert np.abs(np.diff(np.log(widths))).max() < 0.25

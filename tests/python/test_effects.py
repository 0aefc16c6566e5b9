"""Ambient occlusion, reflections and the classic kinds of shading."""

import numpy as np
import pytest

import farlight
from floor import MATTE, floor_points, floor_scene, lux, over, radiance

BLACK = MATTE | {"base_color": [0, 0, 0]}
EYE = {
    "name": "main",
    "width": 160,
    "height": 120,
    "pose": {"position": [0, -2, 1.2], "look_at": [0, 0, 0.1]},
}


def box_on(floor, box):
    cube = {
        "name": "box",
        "box": {"size": [0.6] * 3},
        "pose": {"position": [0, 0, 0.3]},
        "material": box,
    }
    return floor_scene(objects=[cube], material=floor) | {
        "cameras": [EYE],
        "environment": {"color": [1, 1, 1]},
    }


def test_occlusion_dims_the_sky_s_light_by_a_box_as_the_tracer_does(client):
    scene = box_on(MATTE | {"base_color": [0.05] * 3}, BLACK)
    floor = (
        client.render(scene, outputs=["instance"], settings={"quality": "fast"})["main"].instance
        == 2
    )
    judged, plain, occluded = (
        radiance(client, scene, **settings)[..., 0][floor] / 0.05
        for settings in (
            {"engine": "path", "samples": 1024},
            {"quality": "high", "ambient_occlusion": False},
            {"quality": "high"},
        )
    )
    assert np.abs(occluded - judged).mean() < 0.6 * np.abs(plain - judged).mean()
    assert np.mean(
        radiance(client, scene, ambient_occlusion=True)[..., 0][floor] / 0.05
    ) == pytest.approx(occluded.mean(), abs=0.01)


def test_occlusion_leaves_open_ground_and_lamps_alone(client):
    scene = box_on(MATTE, BLACK)
    scene["objects"].pop()
    np.testing.assert_allclose(radiance(client, scene, ambient_occlusion=True), 1, atol=0.01)
    lit = box_on(MATTE, BLACK) | {
        "environment": {"color": [0, 0, 0]},
        "lights": [{"name": "l", "point": {}} | over(3, 1)],
    }
    # Unsmoothed, as smoothing follows the picture and may move light across an edge.
    occluded, plain = (
        radiance(client, lit, quality="fast", ambient_occlusion=on) for on in (True, False)
    )
    assert (occluded >= plain).all()
    assert occluded.mean() == pytest.approx(plain.mean(), rel=1e-3)


def test_occlusion_does_not_cross_an_outline(client):
    """A card that faces the camera has nothing above it, however dim the floor beside it is."""
    red = MATTE | {"base_color": [1, 0, 0]}
    scene = box_on(MATTE | {"base_color": [0, 0, 0.5]}, BLACK)
    pose = {"position": [0.1, -1, 0.55], "look_at": EYE["pose"]["position"], "up": [1, 0, 2]}
    scene["objects"].append(
        {"name": "card", "plane": {"size": [0.12, 0.12]}, "pose": pose, "material": red}
    )
    occluded, plain = (
        radiance(client, scene, quality="high", ambient_occlusion=on) for on in (True, False)
    )
    outline = (plain[..., 0] > 0.3) & (plain[..., 2] > 0.1)
    assert (occluded[outline, 2] / plain[outline, 2]).min() < 0.85
    assert (occluded[outline, 0] / plain[outline, 0]).mean() > 0.98


def test_a_sunlit_floor_lights_the_side_of_a_box(client):
    """The side sees the floor in half of its view, so it gets half of the floor's radiance."""
    scene = box_on(MATTE | {"base_color": [0.8, 0.1, 0.1]}, MATTE) | {
        "environment": {"color": [0, 0, 0]},
        "lights": [{"name": "sun", "directional": {}, "intensity": np.pi} | over(3)],
    }
    side = np.s_[52:62, 72:88]
    assert radiance(client, scene)[side].max() < 0.01
    traced = radiance(client, scene, engine="path", samples=256, max_bounces=1)[side].mean((0, 1))
    np.testing.assert_allclose(traced, [0.4, 0.05, 0.05], rtol=0.05)
    # The raster engine knows only the near part of the floor that is in the image.
    share = radiance(client, scene, quality="high")[side].mean((0, 1)) / traced
    assert 0.2 < share[0] < 1
    np.testing.assert_allclose(share, share[0], rtol=0.02)


@pytest.mark.parametrize("scale", [1, 5])
def test_a_mirror_shows_other_objects_where_the_tracer_does(client, scale):
    """At the larger size the frame is drawn in tiles."""
    scene = box_on({"metallic": 1, "roughness": 0}, {"unlit": True, "base_color": [1, 0, 0]})
    judged = radiance(client, scene, engine="path", samples=16)[..., 1] < 0.5
    scene["cameras"] = [EYE | {"width": 160 * scale, "height": 120 * scale}]

    def red(**settings):
        return (
            radiance(client, scene, **settings)[..., 1].reshape(120, scale, 160, scale).mean((1, 3))
            < 0.5
        )

    image = judged & ~red()
    assert image.sum() > 500
    assert np.sum(red(quality="high") != judged) < 0.1 * image.sum()
    assert np.sum(red(reflections=True) != judged) < 0.1 * image.sum()
    assert np.sum(red(quality="high", reflections=False) & image) < 0.1 * image.sum()


KA, KD, KS = np.array([[0.3, 0.2, 0.1], [0.1, 0.5, 0.9], [0.4, 0.4, 0]])
TERMS = {"ambient": [0.1, 0.2, 0.3], "diffuse": [1, 0.5, 1], "specular": [2, 1, 1]}
CORNERS = np.array([[-2, -2, 0], [2, -2, 0], [0, 2, 0.0]])


def phong(points):
    to_light = [0.3, 0, 1] - points
    d = np.linalg.norm(to_light, axis=-1, keepdims=True)
    cosine = to_light[..., 2:] / d  # From straight above it is also that of the mirror direction.
    terms = (
        KA * TERMS["ambient"] + KD * TERMS["diffuse"] * cosine + KS * TERMS["specular"] * cosine**6
    )
    return 0.5 * KA + [0.05, 0, 0] + 4 / d**2 / np.pi * terms


@pytest.mark.parametrize("shading", ["phong", "gouraud", "flat", "wireframe"])
def test_classic_shading_follows_its_formula(client, shading):
    material = {
        "emissive": [0.05, 0, 0],
        "phong": {"ambient": KA, "diffuse": KD, "specular": KS, "shininess": 6},
    }
    lamp = {"point": {}, "intensity": 4, "phong": TERMS} | over(1, 0.3)
    scene = floor_scene(lamp, {"ambient": {}, "intensity": 0.5}, shading=shading, quality="fast")
    scene["objects"] = [{"name": "face", "mesh": {"positions": CORNERS}, "material": material}]
    frame = client.render(scene, outputs=["radiance", "depth"])["main"]
    weights = np.add(floor_points(), [0, 0, 1]) @ np.linalg.inv(np.add(CORNERS, [0, 0, 1]))
    expected = {
        "gouraud": weights @ phong(CORNERS),
        "flat": phong(CORNERS.mean(0)) + 0 * weights,
    }.get(shading, phong(floor_points()))
    inside, deep = weights.min(-1) > 0.002, weights.min(-1) > 0.03
    assert np.isfinite(frame.depth[inside]).all()
    if shading == "wireframe":
        assert not frame.radiance[deep].any()
        inside &= weights.min(-1) < 0.007
    np.testing.assert_allclose(frame.radiance[inside], expected[inside], rtol=0.005)


def test_classic_shading_has_shadows_and_is_for_the_raster_engine(client):
    roof = {"name": "roof", "plane": {"size": [2, 9]}, "pose": {"position": [-1, 0, 1]}}
    scene = floor_scene({"directional": {}} | over(1), objects=[roof], shading="Gouraud")
    np.testing.assert_allclose(lux(client, scene)[9, [16, 48], 0], [0, 1], atol=0.005)
    with pytest.raises(farlight.InvalidInputError, match="shading: the path engine has only 'pbr'"):
        lux(client, scene, engine="path")

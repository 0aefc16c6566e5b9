"""Light probes: their layouts, their suns, and `farlight env`."""

import json

import numpy as np
import OpenEXR
import pytest
from PIL import Image

import farlight
from conftest import SHARED, run
from floor import MATTE, floor_points, floor_scene, radiance

SUN = np.array([-0.48, 0.6, 0.64])
SUN_LUX = np.array([30, 25, 18])


def save(path, pixels):
    OpenEXR.File({}, {"RGB": np.array(pixels, np.float32)}).write(str(path))
    return path


def load(path):
    return OpenEXR.File(str(path)).channels()["RGB"].pixels


def sphere(width=512):
    """The directions and solid angles of a latitude-longitude map."""
    v, u = (np.indices((width // 2, width)) + 0.5) * 2 * np.pi / width
    return np.stack([-np.sin(v) * np.cos(u), np.sin(v) * np.sin(u), np.cos(v)], -1), np.sin(v) * (
        2 * np.pi / width
    ) ** 2


def sky(directions):
    return 1 + directions * [0.8, 0.6, 0.7]


def sunny():
    directions, areas = sphere()
    disk = np.exp((directions @ SUN - 1) / 1e-4)
    return sky(directions) + disk[..., None] / (disk * areas).sum() * SUN_LUX


def soft_boxes():
    directions = sphere()[0]
    lamps = (directions @ SUN > 0.98) * 60 + (directions @ [0.6, 0, 0.8] > 0.97) * 30
    return 0.2 * sky(directions) + lamps[..., None]


def irradiance(image, normals):
    directions, areas = sphere(image.shape[1])
    return np.maximum(normals @ directions.reshape(-1, 3).T, 0) @ (
        image * areas[..., None]
    ).reshape(-1, 3)


def env(*arguments):
    return run("env", *arguments, check=True).stdout


def seen(client, **environment):
    camera = {
        "name": "main",
        "width": 64,
        "height": 32,
        "panorama": {},
        "pose": {"direction": [1, 0, 0]},
    }
    return radiance(client, {"cameras": [camera], "environment": environment})


def ball_normals(side):
    down, right = (np.indices((side, side)) + 0.5) / side * 2 - 1
    return np.stack([-np.sqrt(np.maximum(1 - right**2 - down**2, 0)), -right, -down], -1)


def drawn(layout):
    """From each layout's definition, looking along +x."""
    n = ball_normals(240)
    if layout == "mirror_ball":
        return sky(np.eye(3)[0] - 2 * n[..., :1] * n)
    if layout == "angular":
        radius = np.linalg.norm(n[..., 1:], axis=-1, keepdims=True)
        return sky(
            np.dstack([np.cos(np.pi * radius), n[..., 1:] / radius * np.sin(np.pi * radius)])
        )
    x, y, z = 1 + 0 * n[..., 0], n[..., 1], n[..., 2]
    front, left, right, top, bottom, back = (
        sky(np.dstack(face) / np.sqrt(1 + y**2 + z**2)[..., None])
        for face in ((x, y, z), (-y, x, z), (y, -x, z), (-z, y, x), (z, y, -x), (-x, -y, z))
    )
    o = 0 * front
    rows = {
        "cross": [[o, top, o, o], [left, front, right, back], [o, bottom, o, o]],
        "tall_cross": [[o, top, o], [left, front, right], [o, bottom, o], [o, back[::-1, ::-1], o]],
        "cube_stack": [[left], [right], [top[::-1, ::-1]], [bottom[::-1, ::-1]], [front], [back]],
    }[layout]
    return np.vstack([np.hstack(row) for row in rows])


@pytest.mark.parametrize("layout", ["mirror_ball", "angular", "cross", "tall_cross", "cube_stack"])
def test_each_layout_is_read_and_written_the_right_way_round(client, tmp_path, layout):
    given = {"layout": layout} if layout in ("mirror_ball", "angular") else {}
    expected = sky(sphere(64)[0])
    assert (
        np.abs(seen(client, map=save(tmp_path / "a.exr", drawn(layout)), **given) - expected).mean()
        < 0.01
    )
    env(
        "convert",
        save(tmp_path / "b.exr", sky(sphere()[0])),
        "--to",
        layout,
        "--out",
        tmp_path / "c.HDR",
    )
    assert np.abs(seen(client, map=tmp_path / "c.HDR", **given) - expected).mean() < 0.01


def test_a_panorama_loads_back_as_it_was_and_a_square_is_not_guessed(client, tmp_path):
    first = seen(client, map=save(tmp_path / "a.exr", sky(sphere()[0])), rotation_deg=40)
    assert np.abs(seen(client, map=save(tmp_path / "b.exr", first)) - first).mean() < 0.01
    with pytest.raises(farlight.InvalidInputError, match="it is square; give its layout"):
        seen(client, map=save(tmp_path / "c.exr", drawn("angular")))


def test_a_plate_fills_what_the_ball_hides(tmp_path):
    plate = save(tmp_path / "plate.exr", np.full((30, 40, 3), 5))
    ball = save(tmp_path / "ball.exr", drawn("mirror_ball"))
    env(
        "convert",
        ball,
        "--from=mirror_ball",
        "--plate",
        plate,
        "--plate-fov=40",
        "--width=64",
        "--out",
        tmp_path / "out.exr",
    )
    directions, image = sphere(64)[0], load(tmp_path / "out.exr")
    np.testing.assert_allclose(image[directions[..., 0] > 0.97], 5)
    np.testing.assert_allclose(
        image[directions[..., 0] < 0.8], sky(directions)[directions[..., 0] < 0.8], atol=0.02
    )


def test_a_bracket_merges_into_the_light_that_made_it(tmp_path):
    light = np.exp(np.random.default_rng(2).uniform(np.log(0.05), np.log(400), (20, 30, 3)))
    for i, seconds in enumerate((2, 1 / 16, 1 / 500)):
        x = np.clip(light * seconds, 0, 1)
        srgb = np.where(x < 0.0031308, 12.92 * x, 1.055 * x ** (1 / 2.4) - 0.055)
        Image.fromarray(np.uint8(np.round(255 * srgb))).save(tmp_path / f"{i}.png")
    env(
        "merge",
        *sorted(tmp_path.iterdir()),
        "--seconds=2,1/16,1/500",
        "--out",
        tmp_path / "out.exr",
    )
    np.testing.assert_allclose(load(tmp_path / "out.exr"), light, rtol=0.03)


@pytest.mark.parametrize("make", [sunny, soft_boxes])
@pytest.mark.parametrize(
    ("quality", "fields", "bound"),
    [("standard", {}, 0.02), ("high", {}, 0.02)]
    + [
        ("standard", {"constellation": 64, "placement": way}, 0.05)
        for way in ("k_means", "penrose")
    ],
)
def test_sources_and_what_is_left_give_the_map_s_irradiance(
    client, tmp_path, make, quality, fields, bound
):
    cameras = [
        {
            "name": f"{side}",
            "width": 16,
            "height": 16,
            "orthographic": {"height": 2},
            "pose": {"position": [3 * side, 0, 0], "look_at": [0, 0, 0]},
        }
        for side in (1, -1)
    ]
    ball = {"name": "ball", "sphere": {"radius": 1}, "material": MATTE, "cast_shadows": False}
    scene = {
        "objects": [ball],
        "cameras": cameras,
        "environment": {"map": save(tmp_path / "sun.exr", make())} | fields,
        "settings": {"quality": quality, "ambient_occlusion": False},
    }
    for frame in client.render(scene, outputs=["radiance", "normal"], size=(320, 320)).values():
        normals, lux = (
            frame.normal[::16, ::16] @ frame.pose[:3, :3].T,
            np.pi * frame.radiance[::16, ::16],
        )
        inside = np.abs(normals[..., 0]) > 0.2
        mean = (make() * sphere()[1][..., None]).sum((0, 1)) / 4
        assert np.max(np.abs(lux[inside] - irradiance(make(), normals[inside])) / mean) < bound


def test_a_sun_casts_its_shadow_where_the_tracer_s_falls(client, tmp_path):
    disk = {
        "name": "disk",
        "cylinder": {"radius": 0.3, "length": 0.001},
        "pose": {"position": [0, 0, 1]},
    }
    scene = floor_scene(objects=[disk], side=256)
    scene["environment"] = {"map": save(tmp_path / "sun.exr", sunny()), "rotation_deg": 90}
    rastered, traced = (
        radiance(client, scene, **settings)[..., 1] for settings in ({}, {"engine": "path"})
    )
    shadow = rastered < rastered.mean() / 2
    apart = np.argwhere(shadow).mean(0) - np.argwhere(traced < traced.mean() / 2).mean(0)
    assert np.linalg.norm(apart) < 2
    # The way from one shadow to another is free of the shadow map's bias.
    disk["pose"]["position"][2] = 0.1
    low = radiance(client, scene)[..., 1] < rastered.mean() / 2
    rows, columns = np.argwhere(shadow).mean(0) - np.argwhere(low).mean(0)
    found = np.array([-columns, rows, 0.9 * 64])
    assert np.degrees(np.arccos(found @ [-SUN[1], SUN[0], SUN[2]] / np.linalg.norm(found))) < 0.5
    assert np.median(rastered[shadow]) == pytest.approx(np.median(traced[shadow]), rel=0.1)
    assert rastered[~shadow].mean() == pytest.approx(traced[~shadow].mean(), rel=0.02)


@pytest.mark.skipif(not (SHARED / "data").exists(), reason="the public models and maps are absent")
def test_a_real_sunrise_casts_the_tracer_s_shadow(client):
    wall = {"name": "wall", "box": {"size": [1, 1, 0.3]}, "pose": {"position": [0, 0, 0.15]}}
    scene = floor_scene(objects=[wall], side=512, span=6)
    scene["cameras"][0]["pose"]["position"][2] = 1
    scene["environment"] = {"map": SHARED / "data/env/sunrise.hdr"}
    images = [radiance(client, scene, engine=engine).mean(-1) for engine in ("raster", "path")]
    rastered, traced = (image / np.median(image) for image in images)
    both = (rastered < 0.7) & (traced < 0.7)
    assert both.sum() > 0.8 * ((rastered < 0.7) | (traced < 0.7)).sum()
    assert 1 - np.median(rastered[both]) == pytest.approx(1 - np.median(traced[both]), rel=0.1)


def test_printed_lights_are_a_scene_s_and_give_the_map_s_irradiance(client, tmp_path):
    scene = json.loads(env("lights", save(tmp_path / "sun.exr", sunny())))
    assert len(scene["lights"]) == 64
    normals = sphere(16)[0].reshape(-1, 3)
    lux = client.open(scene).measure([0, 0, 0], normals)
    expected = irradiance(sunny(), normals) @ [0.2126, 0.7152, 0.0722]
    assert np.abs(lux - expected).max() < 0.05 * expected.mean()


def test_a_grey_ball_gives_back_a_clipped_sun(tmp_path):
    normals = ball_normals(48)
    ball = save(
        tmp_path / "ball.exr",
        irradiance(sunny(), normals.reshape(-1, 3)).reshape(normals.shape) * 0.18 / np.pi,
    )
    (sun,) = json.loads(
        env("sun", save(tmp_path / "clipped.exr", np.minimum(sunny(), 3)), "--ball", ball)
    )["lights"]
    assert np.degrees(np.arccos(min(-SUN @ sun["pose"]["direction"], 1))) < 0.5
    assert np.multiply(sun["color"], sun["intensity"]) == pytest.approx(SUN_LUX, rel=0.05)
    assert (
        "shows no light"
        in run("env", "sun", save(tmp_path / "whole.exr", sunny()), "--ball", ball).stderr
    )


def test_at_high_quality_soft_boxes_cast_shadows_and_mirrors_keep_their_shape(client, tmp_path):
    ball = {"name": "ball", "sphere": {"radius": 0.4}, "pose": {"position": [0, 0, 0.6]}}
    scene = floor_scene(objects=[ball], ambient_occlusion=False, reflections=False)
    scene["environment"] = {"map": save(tmp_path / "boxes.exr", soft_boxes())}
    traced, standard, high = (
        radiance(client, scene, **settings)
        for settings in ({"engine": "path", "samples": 256}, {}, {"quality": "high"})
    )
    assert np.abs(high - traced).mean() < 0.4 * np.abs(standard - traced).mean()

    scene["objects"] = [ball | {"material": {"metallic": 1, "roughness": 0}}]
    scene["cameras"][0] |= {"pose": {"position": [0, 0, 3], "direction": [0, 0, -1]}}
    with_sources = radiance(client, scene, quality="high")
    scene["environment"]["cast_shadows"] = False
    np.testing.assert_allclose(with_sources, radiance(client, scene, quality="high"), atol=0.01)


def test_a_ground_holds_still_while_the_camera_moves(client, tmp_path, engine):
    directions = sphere(1024)[0]
    seen_at = directions[..., :2] * 1.5 / np.maximum(-directions[..., 2:], 1e-3)
    pattern = np.dstack([np.clip(4 + seen_at, 0, 8), np.ones(seen_at.shape[:2])])
    scene = floor_scene(engine=engine) | {"objects": []}
    scene["environment"] = {"map": save(tmp_path / "floor.exr", pattern), "ground": {"height": 1.5}}
    scene["environment"] |= {"rotation_deg": 90, "intensity": 2}
    scene["cameras"][0]["pose"]["position"] = [1, 0.5, 3]
    frame = client.render(scene, outputs=["radiance", "depth"])["main"]
    x, y, _ = (floor_points() + np.array([1, 0.5, 0])).transpose(2, 0, 1)
    np.testing.assert_allclose(frame.radiance[..., :2] / 2 - 4, np.dstack([y, -x]), atol=0.05)
    assert not frame.has_depth.any()

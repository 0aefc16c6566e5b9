"""POST /render, on requests that the tests write."""

import json
import socket

import numpy as np
import pytest
from PIL import Image

from conftest import IMPORTS, SHARED, fetch, metrics, serving
from posts import TYPE, card_scene, form, post


@pytest.fixture
def http(server):
    return server[2]


def test_a_pixel_shows_the_ray_half_a_pixel_on(http):
    labels = post(http, card_scene(0.201), "label")
    expected = np.full((480, 640, 3), 255)
    expected[189:290, 269:370] = [7, 1, 0]
    assert (labels == expected).all()


def test_the_scene_is_not_turned(http):
    depth = post(http, card_scene(0.1, (0, 0.25, 0)), "depth")
    assert np.argwhere(np.isfinite(depth)).mean(axis=0) == pytest.approx([114, 319], abs=0.6)
    assert depth[114, 319] == pytest.approx(1)


def test_depth_has_its_limits(http):
    assert post(http, card_scene(), "depth", min_depth=2)[240, 320] == 0
    assert post(http, card_scene(), "depth", max_depth=0.5)[240, 320] == np.inf


def test_a_repeat_imports_and_uploads_nothing_and_equals_a_cold_server(tmp_path):
    def scene(x):
        textured = card_scene(0.5, (x, 0, 0))
        noise = np.random.default_rng(1).integers(0, 256, (1024, 1024, 3))
        textured["materials"][0]["pbrMetallicRoughness"] = {
            "baseColorTexture": textured.texture(noise)
        }
        return textured | {"extras": None}

    moving = scene(0)
    with serving(f"--cache={tmp_path / 'warm'}") as (_, _, http):
        first = post(http, moving)
        before = metrics(http)
        for i in range(1, 11):
            moving["nodes"][0]["translation"][0] = i / 100
            last = post(http, moving)
        after = metrics(http)
    for count in (IMPORTS, "device_uploads_total"):
        assert after[count] == before[count] > 0
    assert (last != first).any()
    with serving(f"--cache={tmp_path / 'cold'}") as (_, _, http):
        assert (post(http, scene(0.1)) == last).all()


def test_a_body_may_come_in_chunks_or_wait_to_be_asked_for(http):
    body = form(card_scene(0.3))
    whole = fetch(http, "/render", body, Content_Type=TYPE)[1]
    assert fetch(http, "/render", iter([body[:99], body[99:]]), Content_Type=TYPE)[1] == whole
    host, port = http.split(":")
    with socket.create_connection((host, port), timeout=30) as link, link.makefile("rb") as reply:
        head = f"Host: {host}\r\nExpect: 100-continue\r\nConnection: close\r\nContent-Type: {TYPE}"
        link.sendall(
            f"POST /render HTTP/1.1\r\n{head}\r\nContent-Length: {len(body)}\r\n\r\n".encode()
        )
        assert reply.readline().startswith(b"HTTP/1.1 100")
        link.sendall(body)
        assert reply.read().endswith(whole)


def changed(**fields):
    return card_scene() | fields


@pytest.mark.parametrize(
    ("scene", "fields", "status", "message"),
    [
        (card_scene(), {"width": None}, 400, "lacks the field 'width'"),
        (card_scene(), {"focal_x": "nan"}, 400, "focal_x: expected a positive"),
        (card_scene(), {"near": 20}, 400, "must be less than far"),
        (card_scene(), {"kind": "normal"}, 400, "expected color, depth or label"),
        (card_scene(), {"path": "/render/defualt"}, 404, "did you mean 'default'"),
        (b"{", {}, 400, "scene: line 1"),
        (changed(nodes=[{"children": [0]}, {}]), {}, 400, "its own ancestor"),
        (changed(scenes=[{"nodes": [0]}]), {}, 400, "no 'Camera Node'"),
        (changed(buffers=[{"uri": "a.bin", "byteLength": 1}]), {}, 400, "only data URIs"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_is_a_sentence(http, scene, fields, status, message):
    answer = post(http, scene, **fields)
    assert answer[0] == status
    assert message in answer[1]


def test_a_preset_lights_the_scene_and_stands_behind_it(tmp_path):
    wall = {
        "name": "wall",
        "plane": {"size": [9, 9]},
        "label": 5,
        "pose": {"position": [0, 0, -1]},
        "material": {"specular": 0},
    }
    sun = {
        "name": "sun",
        "directional": {},
        "intensity": np.pi / 2,
        "pose": {"direction": [0.5, 0, -1]},
    }
    for engine in ("raster", "path"):
        settings = {"engine": engine, "samples": 4, "max_bounces": 0, "tone_map": "none"}
        (tmp_path / engine).write_text(
            json.dumps({"objects": [wall], "lights": [sun], "settings": settings})
        )
    with serving(*(f"--preset={name}={tmp_path / name}" for name in ("raster", "path"))) as (
        _,
        _,
        http,
    ):
        for name in ("raster", "path"):
            row = post(http, card_scene(0.2), path=f"/render/{name}")[240, :, 0]
            lit = 255 * (1.055 * (0.5 / np.hypot(1, 0.5)) ** (1 / 2.4) - 0.055)
            assert row[[100, 320 + 125]] == pytest.approx([lit, 0], abs=2)
        assert post(http, card_scene(0.2), "depth", "/render/path")[0, 0] == pytest.approx(2)
        assert (post(http, card_scene(0.2), "label", "/render/raster")[0, 0] == 255).all()
        assert (post(http, card_scene(0.2))[0, 0] == [204, 229, 255]).all()


@pytest.mark.skipif(not SHARED.exists(), reason="Drake's reference images are not here")
def test_drake_s_reference_images(http):
    folder = SHARED / "data" / "drake_requests"
    scene = (folder / "two_rgba_boxes.gltf").read_bytes()
    lens = {"focal_x": 579.411, "focal_y": 579.411}
    millimetres = np.minimum(post(http, scene, "depth", **lens) * 1000, 65535)
    assert (np.abs(millimetres - np.array(Image.open(folder / "depth.png"))) > 1).mean() < 5e-4
    labels = np.array(Image.open(folder / "label.png"))[..., :3]
    assert (post(http, scene, "label", **lens) != labels).any(axis=2).mean() < 5e-4

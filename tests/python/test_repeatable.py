"""The same bytes again: from a recording, after a restart, and on another worker."""

import json
import os
import shutil

import numpy as np
import pytest
from PIL import Image

import farlight
from conftest import DEMO, run, serving, wall_scene
from gltf import Gltf
from test_lenses import ROS_FILE

OUTPUTS = ["color.png", "depth.npy", "instance.npy", "normal.npy", "flow.npy", "objects.json"]
TRIANGLE = [[0, 0, 0.5], [0.3, 0, 0.5], [0, 0.3, 0.6]]


def save_model(folder):
    """A glTF whose buffer lies above its own folder."""
    (folder / "models").mkdir()
    (folder / "corners.bin").write_bytes(np.float32(TRIANGLE).tobytes())
    model = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "../corners.bin", "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}],
        "scenes": [{"nodes": [0]}],
    }
    (folder / "models" / "shard.gltf").write_text(json.dumps(model))
    return folder / "models" / "shard.gltf"


def live_run(client, source, recording):
    """Yields frames, with every kind of edit between them."""
    random = np.random.default_rng(5)
    view = {"outputs": OUTPUTS, "size": (96, 72)}
    (source / "wrist.yaml").write_text(ROS_FILE)
    with client.open(source / "scene.json", record=recording) as session:
        yield session.render(**view)
        noise = {"shot_electrons": 300, "depth": [0.01, 0, 0]}
        pose = {"position": random.normal([1, -1, 1], 0.1), "look_at": [0, 0, 0]}
        wrist = {"name": "eye", "calibration": source / "wrist.yaml", "noise": noise, "pose": pose}
        flag = {"name": "flag", "mesh": {"positions": TRIANGLE}}
        shard = {"name": "shard", "model": save_model(source)}
        session.update(add={"cameras": [wrist], "objects": [flag, shard]})
        with pytest.raises(farlight.InvalidInputError):
            session.render(remove=["flag"], cameras=["nobody"])
        yield session.render(time=random.random(), flow_poses={"eye": {}}, **view)
        for shade in (40, 200):
            Image.new("RGB", (2, 2), (shade, 0, 90)).save(source / "paint.png")
            paint = {"name": "flag", "material": {"base_color_texture": source / "paint.png"}}
            yield session.render(
                {"shard": {"rpy_deg": random.normal(0, 30, 3)}},
                vertices={"flag": random.normal(TRIANGLE, 0.1)},
                change={"objects": [paint], "settings": {"auto_exposure": True, "seed": shade}},
                time=shade,
                **view,
            )
        yield session.render(remove=["shard"], remove_environment=True, cameras=["eye"], **view)


def test_the_command_line_remakes_any_frame_of_a_recording(client, tmp_path):
    source = shutil.copytree(DEMO, tmp_path / "source")
    live = list(live_run(client, source, tmp_path / "recording"))
    shutil.rmtree(source)
    recording = (tmp_path / "recording").rename(tmp_path / "moved")
    assert str(tmp_path) not in "".join(path.read_text() for path in recording.glob("scene.*"))

    for steps, options in ((range(5), []), ([3], ["--step", 3])):
        out = tmp_path / f"out{len(steps)}"
        files = [recording / "scene.json", "--steps", recording / "scene.steps.jsonl"]
        result = run("render", *files, "--out", out, *options)
        assert result.returncode == 0, result.stderr
        assert {str(path.relative_to(out)): path.read_bytes() for path in out.glob("[!.]*/*")} == {
            f"{frame.camera}/{step:06}.{name}": frame.encoded(name)
            for step in steps
            for frame in live[step].values()
            for name in frame.outputs
        }
    assert "there is no step 5" in run("render", *files, "--out", out, "--step", 5).stderr
    with pytest.raises(farlight.InvalidInputError, match=r"scene\.json exists"):
        client.open(wall_scene(), record=recording)


def test_workers_share_sessions_evenly_and_a_restart_changes_no_byte(client):
    view = {"outputs": OUTPUTS, "size": (96, 72)}
    expected = client.render(DEMO / "scene.json", **view)["main"]
    with (
        serving("--device=0,0", "--log-level=warn") as (_, address, _),
        farlight.connect(address) as other,
    ):
        sessions = [other.open(DEMO / "scene.json") for _ in range(4)]
        assert [device.sessions for device in other.info().devices] == [2, 2]
        for session in sessions:
            frame = session.render(**view)["main"]
            assert all(frame.encoded(name) == expected.encoded(name) for name in OUTPUTS)


def test_a_device_is_chosen_by_its_uuid(client):
    device = client.info().devices[0]
    line = (
        f"{device.index}: {'GPU' if device.gpu else 'CPU'}, {device.renderer}, UUID {device.uuid}"
    )
    assert line in run("devices").stdout.splitlines()
    with (
        serving("--device", device.uuid.upper()) as (_, address, _),
        farlight.connect(address) as other,
    ):
        assert [each.uuid for each in other.info().devices] == [device.uuid]

    unknown = "GPU-00000000-1111-2222-3333-444444444444"
    for result in (
        run("selftest", "--device", unknown),
        run("selftest", env=os.environ | {"CUDA_VISIBLE_DEVICES": unknown}),
    ):
        assert result.returncode == 2
        assert f"'{unknown}' names no device" in result.stderr
        assert line in result.stderr


def test_a_required_gpu_whose_vendor_file_is_hidden_stops_the_server():
    mesa_alone = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/usr/share/glvnd/egl_vendor.d/50_mesa.json"}
    if "GPU," in run("devices", env=os.environ | mesa_alone).stdout:
        pytest.skip("Mesa drives a GPU here")
    options = ["--require-gpu", "--grpc=127.0.0.1:0", "--http=off"]
    result = run("serve", *options, env=os.environ | mesa_alone)
    assert (result.returncode, result.stdout) == (1, "")
    assert "vendor file" in result.stderr
    assert "llvmpipe" in result.stderr


def test_selftest_passes_here_and_fails_on_a_driver_that_draws_wrongly(client):
    result = run("selftest")
    assert (result.returncode, result.stdout.count(" ok\n")) == (0, 8), result.stdout
    if not client.info().gpu:
        # llvmpipe then skips every depth test.
        broken = run("selftest", env=os.environ | {"LP_PERF": "no_depth"})
        assert broken.returncode == 1
        assert "FAILED" in broken.stdout
        assert "not fit for use" in broken.stderr


def test_a_recording_keeps_a_file_that_a_model_names_by_an_absolute_path(client, tmp_path):
    Image.new("RGB", (2, 2), "red").save(paint := tmp_path / "paint.png")
    card = Gltf()
    card["materials"][0]["emissiveFactor"] = [1, 1, 1]
    card["materials"][0]["emissiveTexture"] = card.texture([[[0, 0, 0]]])
    card["images"][0]["uri"] = str(paint)
    scene = {
        "objects": [{"name": "card", "model": card.save(tmp_path)}],
        "cameras": [{"name": "main", "pose": {"position": [0, -2, 0], "look_at": [0, 0, 0]}}],
    }
    with client.open(scene, record=tmp_path / "recording") as session:
        live = session.render()["main"].color
    paint.unlink()
    assert live[240, 320, 0] > live[240, 320, 1]
    assert (client.render(tmp_path / "recording/scene.json")["main"].color == live).all()

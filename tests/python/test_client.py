import io
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

import farlight
from conftest import DEMO, ROOT, serving, wall_scene


def wall_at(z):
    return {"wall": {"position": [0, 0, z]}}


def test_outputs_are_writable_arrays_of_the_stated_types(session):
    frame = session.render(outputs=["color", "radiance", "depth", "label"])["main"]
    arrays = frame.color, frame.radiance, frame.depth, frame.label
    assert [array.dtype for array in arrays] == ["uint8", "float32", "float32", "uint32"]
    assert [array.shape for array in arrays] == [(24, 32, 3)] * 2 + [(24, 32)] * 2
    assert all(array.flags.writeable for array in arrays)
    assert np.allclose(frame.radiance, [0.25, 0.5, 1], rtol=0.003)
    assert np.abs(frame.color.astype(float) - [137, 187.5, 255]).max() <= 0.5
    assert (frame.depth == 2).all()
    assert (frame.label == 300).all()


def test_an_output_that_was_not_asked_for_says_so(session):
    with pytest.raises(LookupError, match=r"'depth' is not among .*color\.raw"):
        _ = session.render()["main"].depth


def test_every_format_decodes_to_the_raw_image(client):
    session = client.open(DEMO / "scene.json")

    def frame(*outputs):
        return session.render(outputs=outputs, size=(241, 135))["main"]

    raw = frame("color", "radiance", "depth", "label")
    npy = frame("color.npy", "radiance.npy", "depth.npy", "label.npy")
    for output in ("color", "radiance", "depth", "label"):
        assert np.array_equal(getattr(npy, output), getattr(raw, output))
    png = frame("color.png", "depth.png", "label.png")
    assert np.array_equal(png.color, raw.color)
    assert np.array_equal(png.label, raw.label)
    assert np.allclose(png.depth, raw.depth, rtol=0, atol=0.000501)
    jpeg = frame("color.jpg")
    assert Image.open(io.BytesIO(jpeg.encoded("color.jpg"))).format == "JPEG"
    assert np.abs(jpeg.color.astype(int) - raw.color).mean() < 3


def test_sixteen_bit_files_never_wrap_around(session):
    for z, millimetres in ((40, 40000), (70, 65535)):
        frame = session.render(wall_at(z), outputs=["depth.png"])["main"]
        assert Image.open(io.BytesIO(frame.encoded("depth.png"))).getpixel((16, 12)) == millimetres
    session.update(change={"objects": [{"name": "wall", "label": 65536}]})
    with pytest.raises(farlight.InvalidInputError, match="label 65536 does not fit"):
        session.render(outputs=["label.png"])


def test_poses_and_meshes_can_be_arrays(client):
    pose = np.array([[0, 0, 1, -3], [-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 1]], np.float32)
    corners = np.array([[0, -9, -9], [0, 9, -9], [0, 0, 9]], np.float32)
    mesh = {"positions": corners, "indices": np.array([[0, 1, 2]], np.uint16)}
    session = client.open(
        {
            "objects": [{"name": "sail", "mesh": mesh, "label": np.int64(5)}],
            "cameras": [{"name": "main", "fov_y_deg": 90, "pose": pose}],
        }
    )
    frame = session.render(outputs=["depth"])["main"]
    assert frame.depth[240, 320] == pytest.approx(3)
    assert np.allclose(frame.pose, pose)
    assert np.allclose(frame.intrinsics.matrix, [[240, 0, 319.5], [0, 240, 239.5], [0, 0, 1]])
    pose[0, 3] = -5
    for moved in (pose, {"position": pose[:3, 3], "look_at": np.zeros(3)}):
        assert session.render({"main": moved}, outputs=["depth"])["main"].depth[
            240, 320
        ] == pytest.approx(5)


def test_an_edit_uploads_its_files(session, tmp_path):
    Image.new("RGB", (3, 5), (255, 0, 137)).save(tmp_path / "pink.png")
    material = {"base_color": [1, 1, 1], "base_color_texture": tmp_path / "pink.png"}
    frames = session.render(change={"objects": [{"name": "wall", "material": material}]})
    assert (frames["main"].color == [255, 0, 137]).all()
    assert frames.scene_version == 2


def test_a_jpeg_environment_lights_the_scene(client, tmp_path):
    Image.new("L", (16, 8), 137).save(tmp_path / "sky.jpg")
    scene = wall_scene() | {"environment": {"map": tmp_path / "sky.jpg"}}
    radiance = client.render(scene, outputs=["radiance"])["main"].radiance
    assert np.allclose(radiance, 0.25 * np.array([0.25, 0.5, 1]), rtol=0.005)


def test_stream_answers_in_order_and_can_be_left_early(session):
    steps = ({"time": i / 2, "poses": wall_at(1 + i % 2)} for i in range(1000))
    for i, frames in enumerate(session.stream(steps, outputs=["depth"])):
        assert (frames.time, frames["main"].depth[0, 0]) == (i / 2, 1 + i % 2)
        if i == 990:
            break
    assert session.render(wall_at(4), outputs=["depth"])["main"].depth[0, 0] == 4


def test_threads_can_share_a_session(session):
    def depth_at(z):
        return session.render(wall_at(z), outputs=["depth"])["main"].depth[12, 16]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(depth_at, range(1, 50))) == pytest.approx(list(range(1, 50)))


def test_full_hd_arrives_whole(session):
    frame = session.render(outputs=["color", "depth"], size=(1920, 1080))["main"]
    assert frame.color.nbytes == 6_220_800
    assert (frame.color == frame.color[0, 0]).all()
    assert (frame.depth == 2).all()


def test_watch_follows_the_view_and_the_scene(session):
    with session.watch(outputs=["depth"]) as watcher:
        assert next(watcher)["main"].depth[0, 0] == 2
        sequence = watcher.show({"position": [0, 0, 1]}, outputs=["depth"])
        frames = next(watcher)
        assert (frames.sequence, frames["main"].depth[0, 0]) == (sequence, 1)
        session.update(wall_at(5))
        assert next(watcher)["main"].depth[0, 0] == 4
        session.close()
        assert list(watcher) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"poses": wall_at(float("nan"))}, r"poses\.wall\.position\[2\]: .* found nan"),
        ({"poses": {"wall": {"postion": [0, 0, 1]}}}, r"poses\.wall: .* did you mean 'position'"),
        ({"poses": {"wall": {"position": "here"}}}, r"poses\.wall\.position: expected a list"),
        ({"poses": {"wall": np.eye(3)}}, r"poses\.wall: a pose is a dict or a 4x4 array"),
        ({"poses": {"wall": np.full((4, 4), np.inf)}}, r"poses\.wall\.matrix\[0\]"),
        ({"size": (0, 24)}, "width: expected a number of pixels from 1"),
        ({"size": (-1, 24)}, "size: "),
        ({"outputs": ["colour"]}, "did you mean 'color'"),
        ({"settings": {"quality": "best"}}, "settings: .*best"),
        (
            {"add": {"lights": [{"name": "a", "point": {}, "intensity": np.nan}]}},
            r"lights\[0\]\.intensity",
        ),
    ],
)
def test_bad_input_names_its_place_and_changes_nothing(session, arguments, message):
    with pytest.raises(farlight.InvalidInputError, match=message):
        session.render(**{"poses": wall_at(7)} | arguments)
    frames = session.render(outputs=["depth"])
    assert (frames.scene_version, frames["main"].depth[0, 0]) == (1, 2)


def test_only_asset_files_leave_the_client(client, tmp_path):
    (tmp_path / "notes.txt").write_text("private")
    (tmp_path / "scene.json").write_text(json.dumps({"environment": {"map": "notes.txt"}}))
    with pytest.raises(farlight.NotFoundError, match=r"environment\.map 'notes\.txt': .* only"):
        client.open(tmp_path / "scene.json")
    with pytest.raises(farlight.NotFoundError, match=r"absent\.json.*No such file"):
        client.open(tmp_path / "absent.json")


def test_an_open_session_outlives_its_lease_and_a_stopped_server_is_reported():
    with (
        serving("--lease=0.5") as (process, address, _),
        farlight.connect(address, reconnect_s=0.5) as client,
    ):
        session = client.open(wall_scene())
        time.sleep(1.2)
        assert session.render(outputs=["depth"])["main"].depth[0, 0] == 2
        process.terminate()
        assert process.wait() == 0
        with pytest.raises(farlight.UnavailableError):
            session.render()


def test_no_server_is_an_error_that_names_the_address():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(farlight.UnavailableError, match=address):
            farlight.connect(address)


def test_the_readme_example_runs_on_a_private_server(monkeypatch):
    code = (ROOT / "README.md").read_text().split("```python\n")[1].split("```")[0]
    monkeypatch.chdir(ROOT)
    names = {}
    exec(code, names)
    assert names["frames"]["main"].color.shape == (540, 960, 3)
    with pytest.raises(farlight.UnavailableError):
        farlight.connect(names["client"].address)

"""Each limit at its value and one past it, and the budgets of memory and disk."""

import contextlib
import hashlib
import json
import os
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import numpy as np
import pytest
from PIL import Image

import farlight
from conftest import IMPORTS, eventually, fetch, metrics, serving, wall_scene
from farlight.v1 import service_pb2 as pb
from gltf import Gltf
from load import LONG, MB, call, figure, megabytes, open_channel, start, watched
from posts import TYPE, card_scene, form, post
from test_mesh_files import dae

LIMITS = {
    "upload": 5000,
    "message": 9000,
    "image-side": 700,
    "step-pixels": 640 * 480,
    "triangles": 20,
    "nodes": 30,
    "depth": 8,
    "json-depth": 12,
    "form-parts": 20,
    "header": 2000,
    "sessions": 5,
}


@pytest.fixture(scope="module")
def tight():
    with watched(*(f"--max-{name}={value}" for name, value in LIMITS.items())) as server:
        yield server


def attempt(server, name, n, folder):
    """Asks for `n` of what the limit counts."""
    model = Gltf()
    match name:
        case "upload":
            (folder / "a.json").write_text("{}".ljust(n))
            server.client.open(folder / "a.json").close()
        case "message":
            request = pb.OpenSessionRequest(scene={"json": b"{}".ljust(n - 3)})
            assert request.scene.ByteSize() == n
            with open_channel(server.address) as channel:
                (opened,) = call(channel, "OpenSession", request)
                call(channel, "CloseSession", pb.CloseSessionRequest(session=opened.session))
        case "image-side":
            server.client.render(wall_scene(), size=(n, 1))
        case "step-pixels":
            cameras = [
                {"name": "a", "width": 640, "height": 479},
                {"name": "b", "width": n - 640 * 479, "height": 1},
            ]
            server.client.render({"cameras": cameras})
        case "triangles":
            model.primitive["indices"] = model.accessor([0, 1, 2] * n, "<u2")
        case "nodes":
            model["nodes"] += [{}] * (n - 1)
            model["scenes"][0]["nodes"] = list(range(n))
        case "depth":
            chain = [{"name": str(i), "parent": str(i - 1) if i else ""} for i in range(n + 1)]
            server.client.open({"objects": chain}).close()
        case "json-depth":
            model["extras"] = json.loads("[" * (n - 1) + "]" * (n - 1))
        case "form-parts":
            answer = post(server.http, card_scene(), **{f"extra{i}": 0 for i in range(n - 12)})
            if isinstance(answer, tuple):
                raise farlight.LimitError(answer[1])
        case "header":
            head = (
                b"GET /healthz HTTP/1.0\r\nHost: localhost\r\nPad: ".ljust(n - 4, b"x")
                + b"\r\n\r\n"
            )
            with (
                socket.create_connection(server.http.split(":")) as link,
                link.makefile("rb") as reply,
            ):
                link.sendall(head)
                if not (answer := reply.read()).endswith(b"ok\n"):
                    raise farlight.LimitError(answer.decode())
        case "sessions":
            with contextlib.ExitStack() as sessions:
                for _ in range(n - 1):
                    sessions.enter_context(server.client.open({}))
    if name in ("triangles", "nodes", "json-depth"):
        server.client.open(model.save(folder)).close()


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_takes_its_value_and_refuses_one_more(tight, name, tmp_path):
    attempt(tight, name, LIMITS[name], tmp_path)
    with pytest.raises((farlight.Error, grpc.RpcError), match=f"--max-{name}") as error:
        attempt(tight, name, LIMITS[name] + 1, tmp_path)
    assert str(LIMITS[name]) in str(error.value)


def test_uploads_on_their_way_share_a_limit():
    def pieces(go_on):
        yield pb.UploadRequest(digest=hashlib.sha256(bytes(MB)).hexdigest(), data=bytes(MB))
        eventually(go_on)

    done = []
    with watched("--max-uploading=1536KiB") as server, open_channel(server.address) as channel:
        first = start(channel, "Upload", pieces(lambda: done))
        eventually(lambda: metrics(server.http)["uploading_bytes"] == MB)
        with pytest.raises(grpc.RpcError, match="--max-uploading"):
            list(start(channel, "Upload", pieces(lambda: True)))
        done.append(True)
        assert len(list(first)) == 1


def painted(folder, seed, side):
    path = folder / f"{seed}.tga"
    Image.fromarray(np.random.default_rng(seed).integers(0, 256, (side, side, 3), np.uint8)).save(
        path
    )
    scene = wall_scene()
    scene["objects"][0]["material"] = {"base_color_texture": path}
    return scene


@pytest.mark.skipif("FARLIGHT_SANITIZED" in os.environ, reason="shadow memory counts")
def test_a_full_memory_budget_refuses_and_recovers(tmp_path):
    with watched("--max-memory=512MiB") as server, contextlib.ExitStack() as sessions:
        idle = megabytes(server.process)
        with pytest.raises(farlight.LimitError, match="--max-memory"):
            server.client.render(wall_scene(), size=(8000, 8000), outputs=["radiance"])
        held = []
        for seed in range(40 if LONG else 4):  # The forty would need 850 MB on the device at once.
            session = sessions.enter_context(server.client.open(painted(tmp_path, seed, 2048)))
            held.append((session, session.render()["main"].color))

        def grow():
            for side in range(800, 8000, 400):
                session.render(size=(side, side), outputs=["radiance"])

        with pytest.raises(farlight.LimitError, match="--max-memory"):
            grow()
        for session, color in held:
            assert (session.render()["main"].color == color).all()
        figure("Peak over idle (MB)", megabytes(server.process, "VmHWM") - idle, 1.25 * 512)
        sessions.close()
        server.client.render(painted(tmp_path, 99, 2048), size=(1000, 1000))


def size_of(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def test_a_full_disk_budget_drops_what_is_idle_and_then_refuses(tmp_path):
    cache = tmp_path / "cache"
    with serving(f"--cache={cache}") as (_, address, _), farlight.connect(address) as client:
        for seed in range(4):
            client.render(painted(tmp_path, seed, 512))
    for path in cache.rglob("*"):
        os.utime(path, (0, time.time() - 100))
    (cache / "notes.txt").write_text("not ours")
    with watched(f"--cache={cache}", "--max-disk=9MiB") as server:
        with server.client.open(painted(tmp_path, 4, 512)) as session:
            before = session.render()["main"].color
            with pytest.raises(farlight.LimitError, match="--max-disk"):
                server.client.open(painted(tmp_path, 5, 2048))
            assert (session.render()["main"].color == before).all()
        assert size_of(cache) <= 9 * MB
    assert (cache / "notes.txt").exists()


@pytest.mark.parametrize("harm", ["cut", "overwritten", "deleted"])
def test_a_damaged_cache_is_survived(tmp_path, harm):
    scene, frames = painted(tmp_path, 1, 64), []
    for _ in range(2):
        with (
            serving(f"--cache={tmp_path / 'cache'}") as (_, address, http),
            farlight.connect(address) as client,
        ):
            frames.append(client.render(scene)["main"].color)
            assert metrics(http)[IMPORTS] >= 1
        for path in [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]:
            content = path.read_bytes()
            half = len(content) // 2
            path.unlink()
            if harm != "deleted":
                path.write_bytes(
                    content[:half] + (bytes(len(content) - half) if harm == "overwritten" else b"")
                )
    assert (frames[0] == frames[1]).all()


def slow_model(folder):
    corners = np.random.default_rng(3).random((2_000_000, 25), np.float32).astype("<f2")
    path = folder / "slow.stl"
    path.write_bytes(bytes(80) + len(corners).to_bytes(4, "little") + corners.tobytes())
    return path


def children(pid):
    return [
        int(each)
        for each in subprocess.run(["pgrep", "-P", str(pid)], capture_output=True).stdout.split()
    ]


def ended(pid):
    return subprocess.run(["ps", "-o", "state=", str(pid)], capture_output=True).stdout in (
        b"",
        b"Z\n",
    )


def test_the_importer_is_kept_is_replaced_if_it_dies_and_ends_with_the_server(tmp_path):
    with serving() as (process, address, _), farlight.connect(address, reconnect_s=0) as client:
        (first,) = children(process.pid)
        client.render(painted(tmp_path, 1, 11))
        assert children(process.pid) == [first]
        os.kill(first, signal.SIGKILL)
        eventually(lambda: ended(first))
        client.render(painted(tmp_path, 2, 12))
        (second,) = children(process.pid)
        with ThreadPoolExecutor() as pool:
            pool.submit(client.open, slow_model(tmp_path))
            (job,) = eventually(lambda: children(second))
            os.kill(job, signal.SIGSTOP)  # So that it cannot end by finishing.
            process.kill()
            eventually(lambda: ended(second) and ended(job))


def test_an_import_that_hangs_or_crashes_costs_one_request(tmp_path):
    slow_model(tmp_path)
    cycle = b'<node id="n"><instance_node url="#n"/><scale>'
    (tmp_path / "cycle.dae").write_bytes(dae().replace(b"<node><scale>", cycle))
    with watched("--import-timeout=1") as server:
        for name, message in (("slow.stl", "--import-timeout"), ("cycle.dae", "the importer died")):
            with pytest.raises(farlight.Error, match=f"{name}.*{message}"):
                server.client.open(tmp_path / name)
        server.client.render(painted(tmp_path, 8, 16))


def test_a_body_that_is_too_large_is_refused_before_it_is_sent(tight):
    status, body, _ = fetch(
        tight.http, "/render", form(card_scene()), Content_Type=TYPE, Content_Length=str(10**12)
    )
    assert (status, b"--max-upload" in body) == (413, True)

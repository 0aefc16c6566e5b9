"""Servers under load, and clients that are slow or vanish."""

import base64
import contextlib
import functools
import json
import os
import queue
import random
import resource
import socket
import time

import grpc
import numpy as np
import pytest

from conftest import IMPORTS, eventually, fetch, metrics, wall_scene
from farlight.v1 import service_pb2 as pb
from load import (
    LONG,
    MB,
    call,
    figure,
    long_run,
    megabytes,
    open_channel,
    p99,
    repeating,
    start,
    status_of,
    timed,
    watched,
)
from posts import TYPE, card_scene, form

SCENE = {"json": json.dumps(wall_scene()).encode()}
ENDLESS = {
    "settings_change": {"engine": "path", "samples": 1 << 20},
    "camera_change": {"width": 320, "height": 240},
}


def moving(session, size=(160, 120)):
    """A function that draws a new frame."""
    return lambda: session.render({"main": {"position": [random.random(), 0, 0]}}, size=size)


def test_calls_that_are_cut_off_leave_nothing_behind(tmp_path):
    chance = random.Random(8)
    with watched(f"--cache={tmp_path}", "--lease=1") as server:
        for _ in range(50 if LONG else 3):
            with open_channel(server.address) as channel:
                (opened,) = call(
                    channel, "OpenSession", pb.OpenSessionRequest(scene=SCENE, lease_s=5)
                )
                step = pb.StepRequest(session=opened.session, views=[{}])
                trace = pb.StepRequest(session=opened.session, views=[ENDLESS])
                kinds = [
                    ("Step", [step] * 9),
                    ("Step", [step, trace]),
                    ("Render", [pb.RenderRequest(step=trace)]),
                    ("Render", [pb.RenderRequest(scene=SCENE)]),
                    ("Watch", [pb.WatchRequest(session=opened.session, view=ENDLESS)]),
                    ("Upload", [pb.UploadRequest(digest="0" * 64, data=bytes(MB // 4))] * 20),
                    ("OpenSession", [pb.OpenSessionRequest(scene=SCENE)]),
                ]
                calls = []
                for i in range(100):
                    calls.append(
                        start(channel, *chance.choice(kinds), timeout=chance.uniform(0, 0.1))
                    )
                    time.sleep(chance.uniform(0, 0.004))
                    chance.choice(calls).cancel()
                    if i == 80:
                        call(
                            channel, "CloseSession", pb.CloseSessionRequest(session=opened.session)
                        )
        with timed("Calls and queue empty after (s)", 2):
            server.settles(calls=1, queue=0, uploading_bytes=0)
        assert not list(tmp_path.rglob("*.part"))
        server.settles(sessions=1)
        with open_channel(server.address) as channel:
            trace = start(
                channel, "Render", [pb.RenderRequest(scene=SCENE, step={"views": [ENDLESS]})]
            )
            eventually(lambda: metrics(server.http)["calls"] == 2)
            time.sleep(0.2)
            trace.cancel()
            with timed("The tracer stops after (s)", 0.25):
                server.settles(calls=1)


@contextlib.contextmanager
def page_that_never_reads(http, session):
    with socket.create_connection(http.split(":")) as link:
        key = base64.b64encode(bytes(16)).decode()
        head = f"Host: {http}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
        head += f"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {key}"
        link.sendall(f"GET /api/watch HTTP/1.1\r\n{head}\r\n\r\n".encode())
        assert link.recv(4096).startswith(b"HTTP/1.1 101")
        view = {"outputs": ["radiance"], "camera_change": {"width": 640, "height": 480}}
        text = json.dumps({"session": session, "view": view}).encode().ljust(200)
        link.sendall(b"\x81\xfe" + len(text).to_bytes(2, "big") + bytes(4) + text)
        assert b'"frames"' in link.recv(4096, socket.MSG_WAITALL)
        yield


def test_readers_that_stall_hurt_only_themselves():
    with (
        watched() as server,
        open_channel(server.address) as channel,
        server.client.open(wall_scene()) as session,
    ):
        view = {"outputs": ["depth"], "camera_change": {"width": 320, "height": 240}}
        asked = queue.SimpleQueue()
        for i in range(400):
            asked.put(pb.StepRequest(session=session.id, sequence=i, views=[view]))
        steps = start(channel, "Step", iter(asked.get, None))
        with (
            session.watch(outputs=["depth"]) as watcher,
            page_that_never_reads(server.http, session.id),
        ):
            live = iter(watcher)
            next(live)
            assert [next(steps).sequence for _ in range(100)] == list(range(100))
            time.sleep(1)
            before = megabytes(server.process)
            with repeating(server.sing) as (stalled,):
                for i in range(300 if LONG else 10):
                    version = session.update({"main": {"position": [0, 0, i / 999]}})
                    time.sleep(0.1)
            figure("Growth (MB)", megabytes(server.process) - before, 32)
            assert any(next(live).scene_version == version for _ in range(3))
        asked.put(None)
        assert [step.sequence for step in steps] == list(range(100, 400))
        with repeating(server.sing) as (idle,):
            time.sleep(5 if LONG else 0)
        figure("Canary's p99, to idle", p99(stalled) / p99(idle), 2)


def test_overload_is_refused_quickly_and_the_rest_is_answered():
    """Frames are large, as a thousand calls a second would take Python a fifth of the cores."""
    request = pb.RenderRequest(
        scene=SCENE,
        step={
            "views": [{"outputs": ["color.jpg"], "camera_change": {"width": 2560, "height": 1920}}]
        },
    )
    seconds = 30 if LONG else 1
    with watched("--max-queue=4") as server, open_channel(server.address) as channel:
        answered, refused = [], []

        def ask(pause):
            began = time.monotonic()
            try:
                answered.append(call(channel, "Render", request)[0].frames[0].width)
            except grpc.RpcError as error:
                refused.append(
                    (time.monotonic() - began, error.code(), "--max-queue" in error.details())
                )
                time.sleep(pause)

        def goodput(clients, pause):
            answered.clear()
            with (
                repeating(*[functools.partial(ask, pause)] * clients),
                repeating(lambda: (fetch(server.http, "/readyz"), time.sleep(0.05))) as (health,),
            ):
                time.sleep(seconds)
            assert set(answered) == {2560}
            figure("Health check, at worst (s)", max(health) - 0.05, 0.2)
            return len(answered)

        peak = goodput(2, 0)
        # Forty clients ask, in all, ten times as often as it can answer.
        figure("Goodput lost", 1 - goodput(40, 4 * seconds / peak) / peak, 0.15)
        assert {each[1:] for each in refused} == {(grpc.StatusCode.RESOURCE_EXHAUSTED, True)}
        figure("Refusal p99 (s)", p99([each[0] for each in refused]), 0.05)
        with timed("Normal after (s)", 2):
            server.settles(queue=0)
            assert call(channel, "Render", request)[0].frames


def test_a_long_trace_and_a_large_import_leave_room_for_others(tmp_path):
    facets = np.zeros(
        4_000_000 if LONG else 20_000, [("normal", "<3f4"), ("corners", "<9f4"), ("extra", "<u2")]
    )
    along = np.arange(len(facets))
    starts = np.column_stack([along % 2000, along // 2000, along * 0])
    facets["corners"] = (starts[:, None] + np.eye(3, k=-1)).reshape(-1, 9)
    (tmp_path / "scan.stl").write_bytes(
        bytes(80) + len(facets).to_bytes(4, "little") + facets.tobytes()
    )
    with watched() as server, open_channel(server.address) as channel:
        sessions = [moving(server.client.open(wall_scene())) for _ in range(4)]
        with repeating(*sessions) as idle:
            time.sleep(5 if LONG else 0)
        trace = start(channel, "Render", [pb.RenderRequest(scene=SCENE, step={"views": [ENDLESS]})])
        with repeating(*sessions) as busy:
            report = server.client.open(
                {"objects": [{"name": "scan", "model": tmp_path / "scan.stl"}]}
            ).models
        assert next(iter(report.values())).triangles == len(facets)
        assert trace.cancel()
        figure(
            "Interactive p99 (s)", p99(np.concatenate(busy)), 3 * p99(np.concatenate(idle)) + 0.1
        )
        figure("Spread of shares", max(map(len, busy)) / min(map(len, busy)) - 1, 0.2)


def test_it_outlasts_running_out_of_descriptors():
    def few():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    def dropped(link):
        try:
            link.sendall(b"x")
            return link.recv(999, socket.MSG_DONTWAIT) == b""
        except OSError as error:
            return not isinstance(error, BlockingIOError)

    with watched(f"--header-timeout={10 if LONG else 1}", preexec_fn=few) as server:
        with contextlib.ExitStack() as links:

            def dial(address):
                return links.enter_context(socket.create_connection(address.split(":")))

            tricklers = [dial(server.http) for _ in range(20)]
            for link in tricklers:
                link.sendall(b"GET /healthz HTTP/1.1\r\nSlow: ")
            eventually(lambda: metrics(server.http)["connections"] > 20)
            with timed("Tricklers dropped after (s)", 12):
                for _ in range(400):
                    dial(server.http), dial(server.address)
                eventually(lambda: len(os.listdir(f"/proc/{server.process.pid}/fd")) >= 255)
                eventually(lambda: all([dropped(link) for link in tricklers]))
        with (
            timed("A new connection is served after (s)", 2),
            open_channel(server.address) as channel,
        ):
            assert call(
                channel, "Render", pb.RenderRequest(scene=SCENE), wait_for_ready=True, timeout=60
            )[0].frames
        assert fetch(server.http, "/readyz")[0] == 200


def test_eight_sessions_that_start_together_all_answer(client):
    with (
        timed("All answer after (s)", 10),
        repeating(*[lambda: client.render(wall_scene(), size=(640, 480))] * 8) as times,
    ):
        pass
    assert all(times)


def churn(channel, count, abandoned):
    """Sessions with a mesh of their own, of which one in every `abandoned` is never closed."""
    for i in range(count):
        scene = wall_scene()
        scene["objects"].append(
            {"name": "own", "mesh": {"positions": [0, 0, 1, 1, 0, 1, 0, random.random(), 1]}}
        )
        (opened,) = call(
            channel,
            "OpenSession",
            pb.OpenSessionRequest(scene={"json": json.dumps(scene).encode()}),
        )
        assert call(channel, "Step", pb.StepRequest(session=opened.session))[0].frames
        if i % abandoned:
            call(channel, "CloseSession", pb.CloseSessionRequest(session=opened.session))


def test_sessions_that_are_dropped_leave_nothing_behind():
    with (
        watched("--lease=1", "--max-sessions=1000") as server,
        open_channel(server.address) as channel,
    ):
        churn(channel, 10, 2)
        before = server.at_rest()
        churn(channel, 1000 if LONG else 200, 2)
        after = server.at_rest()
    assert {name: count for name, count in after.items() if count > before[name]} == {}


@long_run
def test_a_hundred_thousand_frames_leak_nothing():
    def draw(count):
        steps = ({"poses": {"main": {"position": [i / 1e5, 0, 0]}}} for i in range(count))
        assert sum(1 for _ in session.stream(steps, outputs=["color", "depth"])) == count
        return megabytes(server.process), metrics(server.http)["gl_objects"]

    with watched() as server, server.client.open(wall_scene()) as session:
        (early, objects), (late, more) = draw(1000), draw(99_000)
    figure("Growth (MB)", late - early, 5)
    assert more <= objects


@long_run
def test_a_soak():
    minutes = float(os.environ.get("FARLIGHT_SOAK_MINUTES", "20"))
    body = form(card_scene(), width=160, height=120, center_x=80, center_y=60)
    with (
        watched("--lease=2", "--max-sessions=2000") as server,
        open_channel(server.address) as channel,
    ):

        def mixed(seconds):
            with server.client.open(wall_scene()) as session:

                def trace():
                    session.render(
                        settings={"engine": "path", "samples": 8}, outputs=["color.png", "objects"]
                    )
                    assert fetch(server.http, "/render", body, Content_Type=TYPE)[0] == 200

                with repeating(
                    moving(session, (64, 48)), lambda: churn(channel, 5, 5), trace
                ) as times:
                    time.sleep(seconds)
            return (
                p99(times[0]),
                5 * len(times[1]),
                server.at_rest(),
                megabytes(server.process),
                status_of(server.process, "Threads"),
            )

        early = mixed(6 * minutes)
        sessions = early[1] + mixed(48 * minutes)[1]
        late = mixed(6 * minutes)
        frames = metrics(server.http)["frames_total"]
    print(f"\n{frames:.0f} frames and {sessions + late[1]} sessions in {minutes} minutes")
    assert frames >= 100_000
    assert sessions >= 5000
    assert all(count <= early[2][name] for name, count in late[2].items())
    figure("Growth (MB)", late[3] - early[3], max(32, 0.05 * early[3]))
    figure("More threads", late[4] - early[4], 3)
    figure("Drift of p99", late[0] / early[0] - 1, 0.2)


@pytest.mark.parametrize("size", [16, pytest.param(100, marks=long_run)])
def test_a_large_scene_that_drake_repeats_is_read_once(size):
    scene = card_scene(0.5)
    side = int((size * MB / 4) ** 0.5)
    noise = np.random.default_rng(6).integers(0, 256, (side, side, 3), np.uint8)
    scene["materials"][0]["pbrMetallicRoughness"] = {"baseColorTexture": scene.texture(noise)}
    body = form(scene, width=160, height=120, center_x=80, center_y=60, focal_x=99, focal_y=99)
    assert len(body) > 0.99 * size * MB
    with watched() as server:
        beyond, pictures = [], set()
        for i in range(100 if LONG and size == 16 else 3):
            moved = body.replace(
                b'"translation": [0, 0, 0]', b'"translation": [%f, 0, 0]' % (i / 100 - 0.5), 1
            )
            before, began = metrics(server.http), time.monotonic()
            status, picture, _ = fetch(server.http, "/render", moved, Content_Type=TYPE)
            seconds, after = time.monotonic() - began, metrics(server.http)
            assert (status, after[IMPORTS]) == (200, 1)
            pictures.add(picture)
            stages = [
                f'stage_seconds_total{{stage="{stage}"}}'
                for stage in ("draw", "readback", "encode")
            ]
            beyond.append(seconds - sum(after[stage] - before[stage] for stage in stages))
    assert len(pictures) == len(beyond)
    figure(f"Beyond drawing and encoding, for {size} MB (s)", np.median(beyond), 0.025 * size / 16)

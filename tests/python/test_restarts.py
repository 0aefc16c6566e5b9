"""Servers that stop, and clients that go on."""

import contextlib
import json
import os
import resource
import signal
import subprocess
import threading
import time

import grpc
import numpy as np
import pytest
from PIL import Image

import farlight
from conftest import DEMO, PROGRAM, eventually, fetch, metrics, run, serving, wall_scene
from farlight.v1 import service_pb2 as pb
from load import figure, open_channel, start, timed, watched

SLOW = {"engine": "path", "samples": 1 << 20}


def simulate(client, folder, between=lambda step: None):
    for name, color in (("a", (200, 90, 0)), ("b", (0, 90, 200))):
        Image.new("RGB", (2, 2), color).save(folder / f"{name}.png")
    cloth = np.array([[0, 0, 1.5], [0.3, 0, 1.5], [0, 0.3, 1.5]])
    ball = {
        "name": "ball",
        "sphere": {"radius": 0.2},
        "material": {"base_color_texture": folder / "a.png"},
    }
    steps = [{"poses": {"ball": {"position": [i / 40 - 0.5, 0, 1.2]}}} for i in range(40)]
    steps[0]["add"] = {
        "objects": [
            ball,
            {"name": "cloth", "mesh": {"positions": cloth}},
            {"name": "gone", "box": {"size": [9, 0.1, 3]}},
        ]
    }
    steps[3]["poses"]["main"] = {"position": [0.1, 0.1, 0]}
    steps[5]["vertices"] = {"cloth": cloth * [-2, -2, 1]}
    steps[8]["remove"] = ["gone"]
    steps[20]["change"] = {
        "objects": [{"name": "wall", "material": {"base_color_texture": folder / "b.png"}}]
    }
    with client.open(wall_scene()) as session:
        with pytest.raises(farlight.InvalidInputError):
            session.update(remove=["wall", "nothing"])
        for step, frames in enumerate(session.stream(steps, outputs=["color", "depth"])):
            yield frames["main"].color.tobytes() + frames["main"].depth.tobytes()
            between(step)


def test_python_sees_a_pause_and_the_same_bytes(client, tmp_path):
    expected = list(simulate(client, tmp_path))
    assert len(set(expected)) == 40
    with contextlib.ExitStack() as servers:
        process, address, _ = servers.enter_context(serving())

        def restart(step):
            nonlocal process
            if step in (11, 19, 30):
                process.send_signal(signal.SIGTERM if step == 30 else signal.SIGKILL)
                process.wait()
                process = servers.enter_context(
                    serving(f"--cache={tmp_path / str(step)}", grpc=address)
                )[0]

        with farlight.connect(address) as patient:
            assert list(simulate(patient, tmp_path, restart)) == expected


def pictures(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*.png")}


def test_the_command_line_sees_a_pause_and_the_same_bytes(address, tmp_path):
    lines = (DEMO / "scene.steps.jsonl").read_text().splitlines()[:60]
    edit = {
        "change": {
            "settings": {"exposure": 0.4},
            "environment": {"map": str(DEMO / "planks.jpg"), "layout": "lat_long"},
        }
    }
    (tmp_path / "steps").write_text("\n".join([json.dumps(edit), *lines]))
    job = ["render", DEMO / "scene.json", "--steps", tmp_path / "steps", "--size=160x120", "--out"]
    run(*job, tmp_path / "whole", "--server", address, check=True)
    with (
        serving() as (process, own, _),
        subprocess.Popen([PROGRAM, *job, tmp_path / "paused", "--server", own]) as worker,
    ):
        eventually(lambda: (tmp_path / "paused/main/000003.color.png").exists())
        process.kill()
        process.wait()
        with serving(f"--cache={tmp_path / 'cold'}", grpc=own) as (_, _, http):
            assert worker.wait(120) == 0
            assert metrics(http)["frames_total"] > 0
    assert pictures(tmp_path / "paused") == pictures(tmp_path / "whole")


def held_open(*requests):
    yield from requests
    threading.Event().wait(20)


def test_sigterm_answers_what_was_accepted_despite_idle_and_stalled_clients():
    with (
        serving("--drain-timeout=8") as (process, address, http),
        farlight.connect(address, reconnect_s=0) as client,
        open_channel(address) as channel,
    ):
        session = client.open(wall_scene())
        large = {"camera_change": {"width": 2000, "height": 2000}}
        stalled = start(
            channel, "Step", held_open(*[pb.StepRequest(session=session.id, views=[large])] * 9)
        )
        eventually(lambda: metrics(http)["frames_total"] > 0)
        trace = pb.StepRequest(
            session=session.id, views=[{"settings_change": {"engine": "path", "samples": 1500}}]
        )
        trace.edit.poses["main"].position.extend([0, 0, 0.1])
        with open_channel(address) as other:
            accepted = start(
                other, "Step", held_open(pb.StepRequest(session=session.id, no_frames=True), trace)
            )
            version = next(accepted).scene_version
            eventually(lambda: session.update() > version)
            process.terminate()
            began = time.monotonic()
            with timed("Not ready after (s)", 0.1):
                eventually(lambda: fetch(http, "/readyz")[0] == 503)
            with pytest.raises(farlight.UnavailableError, match="stopping"):
                session.render()
            assert next(accepted).frames[0].samples == 1500
            assert process.wait(30) == 0
        figure("Exit after (s)", time.monotonic() - began, 8 + 2)
        stalled.cancel()


def test_a_second_signal_does_not_wait():
    with (
        serving("--drain-timeout=600") as (process, address, http),
        open_channel(address) as channel,
    ):
        request = pb.RenderRequest(
            scene={"json": json.dumps(wall_scene() | {"settings": SLOW}).encode()}
        )
        request.step.views.add().camera_change.width = 2000
        trace = start(channel, "Render", [request])
        eventually(lambda: metrics(http)["queue"] == 1)
        process.terminate()
        eventually(lambda: fetch(http, "/readyz")[0] == 503)
        process.terminate()
        with timed("Exit after (s)", 1):
            assert process.wait(30) == 0
        with pytest.raises(grpc.RpcError):
            list(trace)


def test_an_unwritable_home_and_a_closed_stdout_do_no_harm():
    bare = {k: v for k, v in os.environ.items() if k not in ("FARLIGHT_CACHE", "XDG_CACHE_HOME")}
    with watched(env=bare | {"HOME": "/proc/none"}, stderr=subprocess.PIPE) as server:
        server.process.stdout.close()
        server.process.stderr.close()
        with pytest.raises(farlight.Error, match=r"cannot write '/proc/none/\.cache/farlight"):
            server.client.open(DEMO / "scene.json")


def test_the_first_frame_after_ready_is_like_the_rest():
    with (
        serving() as (_, address, _),
        farlight.connect(address) as client,
        client.open(wall_scene()) as session,
    ):
        drawn = [
            session.render({"main": {"position": [0, 0, i / 99]}}, size=(640, 480)).timing.draw_ms
            for i in range(9)
        ]
    assert min(drawn) > 0
    figure("First frame, to the rest", drawn[0] / np.median(drawn), 3)


def test_a_full_disk_is_named_and_leaves_no_part(tmp_path, address):
    def small():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999))

    result = run(
        "render", DEMO / "scene.json", "--out", tmp_path, "--server", address, preexec_fn=small
    )
    assert result.returncode == 1
    assert f"cannot write '{tmp_path}/main/000000.color.png'" in result.stderr
    assert not list((tmp_path / "main").iterdir())

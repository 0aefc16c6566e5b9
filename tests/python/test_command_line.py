import json
import os
import pty
import subprocess

import numpy as np
import pytest
from PIL import Image

from conftest import DEMO, PROGRAM, SHARED, run, wall_scene

SHARED_SCENES = SHARED / "scenes"
STEPS = "".join(json.dumps({"poses": {"wall": {"position": [0, 0, z]}}}) + "\n{}\n" for z in (1, 4))


@pytest.fixture(autouse=True)
def _job(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "wall.json").write_text(json.dumps(wall_scene()))
    (tmp_path / "steps.jsonl").write_text(STEPS)


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.glob("[!.]*/*")}


def test_render_writes_the_same_files_with_and_without_a_server(tmp_path, address):
    job = [
        "render",
        DEMO / "scene.json",
        "--steps",
        DEMO / "scene.steps.jsonl",
        "--size=160x90",
        "--outputs=color.png,depth.npy",
    ]
    alone = run(*job, "--out=alone")
    assert alone.stdout == "Wrote 120 files to alone\n"
    assert "Drawing on the " in alone.stderr
    assert run(*job, "--out=served", "--server", address).returncode == 0
    files = files_in(tmp_path / "alone")
    assert files == files_in(tmp_path / "served")
    assert {"main/000000.color.png", "main/000059.depth.npy"} <= files.keys()
    assert Image.open("alone/main/000030.color.png").convert().size == (160, 90)
    assert len(set(files.values())) == 120


def test_shards_together_make_the_whole_job(tmp_path):
    job = ["render", "wall.json", "--steps=steps.jsonl", "--outputs=depth"]
    run(*job, "--out=whole")
    assert [np.load(f"whole/main/00000{i}.depth.npy")[0, 0] for i in range(4)] == [1, 1, 4, 4]
    for shard in range(3):
        assert run(*job, "--out=parts", f"--shard={shard}/3").returncode == 0
    assert files_in(tmp_path / "parts") == files_in(tmp_path / "whole")


def test_a_steps_file_from_windows_reads_the_same(tmp_path):
    (tmp_path / "saved.jsonl").write_text(
        "\n// By hand.\r" + STEPS.replace("\n", " \n\n"), "utf-8-sig", newline="\r\n"
    )
    for name in ("steps", "saved"):
        run(
            "render",
            "wall.json",
            f"--steps={name}.jsonl",
            "--outputs=depth",
            "--out",
            name,
            check=True,
        )
    assert files_in(tmp_path / "saved") == files_in(tmp_path / "steps")


def test_a_terminal_gets_a_progress_bar():
    reader, terminal = pty.openpty()
    subprocess.run(
        [PROGRAM, "render", "wall.json", "--steps=steps.jsonl", "--out=out"],
        stderr=terminal,
        check=True,
    )
    shown = os.read(reader, 4096).decode()
    os.close(reader)
    os.close(terminal)
    assert "\r[#######                       ] 1/4" in shown
    assert "\r[##############################] 4/4" in shown


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("wall.json", '{"objects": [\n{]}', [], "wall.json: line 2, column 2"),
        (
            "wall.json",
            '{"camera": []}',
            [],
            "wall.json: line 1: unknown key 'camera'; did you mean 'cameras'?",
        ),
        (
            "wall.json",
            '{"cameras": [{"name": "../up"}]}',
            [],
            "'../up' cannot be the name of a folder",
        ),
        (
            "wall.json",
            '{"cameras": [{"name": "c", "height": 0}]}',
            [],
            "wall.json: line 1: cameras[0].height",
        ),
        ("s", '{}\n\n{"poses": {"wall": {"position": [NaN]}}}', ["--steps=s"], "s: line 3, column"),
        ("s", '{}\n{"pose": {}}', ["--steps=s"], "s: line 2: unknown key 'pose'"),
        (
            "s",
            '\n{"poses": {"door": {}}}',
            ["--steps=s"],
            "s: line 2: poses: nothing in the scene is named 'door'",
        ),
        ("s", "[\n{}\n]", ["--steps=s"], "s: line 1: expected a whole step on each line"),
        ("s", "", ["--steps=absent"], "cannot read 'absent': No such file"),
        ("s", "", ["--size=0x480"], "--size: expected WIDTHxHEIGHT"),
        ("s", "", ["--shard=3/3"], "--shard: expected I/N"),
        ("s", "", ["--outputs=radiance.png"], "--outputs: radiance has no format 'png'"),
        ("s", "", ["--camera=side"], "no camera named 'side'"),
        ("s", "", ["--quality=best"], "--quality"),
        ("s", "", ["--server=localhost"], "--server: expected HOST:PORT"),
    ],
)
def test_bad_input_gets_one_message_and_no_files(tmp_path, name, text, options, message):
    (tmp_path / name).write_text(text)
    result = run("render", "wall.json", "--out=out", *options)
    (error,) = [line for line in result.stderr.splitlines() if not line.startswith("Drawing on")]
    assert message in error
    assert result.returncode == 2
    assert not list(tmp_path.rglob("*.png"))


def test_a_port_in_use_is_one_message(server):
    _, grpc, http = server
    for kind, options in {"gRPC": (grpc, "off"), "HTTP": ("127.0.0.1:0", http)}.items():
        result = run("serve", "--grpc", options[0], "--http", options[1])
        taken = grpc if kind == "gRPC" else http
        assert (
            result.stderr
            == f"farlight: cannot listen for {kind} on {taken}: Address already in use\n"
        )
        assert result.returncode == 1


@pytest.mark.parametrize("display", [None, ":999", "nonsense"])
def test_it_needs_no_display(display):
    environment = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    run(
        "render",
        "wall.json",
        "--out=out",
        env=environment | ({"DISPLAY": display} if display else {}),
        check=True,
    )
    assert Image.open("out/main/000000.color.png").getpixel((0, 0))[0] == 137


@pytest.mark.parametrize("variable", ["__EGL_VENDOR_LIBRARY_FILENAMES", "LD_LIBRARY_PATH"])
def test_with_no_driver_or_no_egl_there_is_one_error_and_no_signal(tmp_path, variable):
    (tmp_path / "libEGL.so.1").write_text("not a library")
    result = run("render", "wall.json", "--out=out", env=os.environ | {variable: str(tmp_path)})
    (error,) = result.stderr.splitlines()
    assert "Install a GPU driver with EGL, or Mesa" in error
    assert result.returncode == 1


def test_bench_times_its_own_scene():
    result = run("bench", "--frames=3", "--size=64x48", check=True)
    figures = {
        line[:22].strip(): float(line[22:].split()[0]) for line in result.stdout.splitlines()
    }
    assert 0 < figures["draw and read back"] <= figures["lockstep, median"]


@pytest.mark.skipif(not SHARED_SCENES.exists(), reason="the benchmark scenes are not here")
@pytest.mark.parametrize("name", ["ball", "tabletop", "living_room", "warehouse"])
def test_each_benchmark_scene_renders_all_its_steps(tmp_path, address, name):
    steps = SHARED_SCENES / f"{name}.steps.jsonl"
    result = run(
        "render",
        SHARED_SCENES / f"{name}.json",
        "--steps",
        steps,
        "--out=out",
        "--server",
        address,
        check=True,
    )
    assert "warning" not in result.stderr
    frames = files_in(tmp_path / "out")
    assert len(frames) == 120
    assert len(set(frames.values())) > 60  # A path may return the way it came.

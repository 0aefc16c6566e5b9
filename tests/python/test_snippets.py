"""Every block of code in the manual runs, among the files and names that it takes for granted."""

import contextlib
import itertools
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from unittest import mock

import grpc
import numpy as np
import OpenEXR
import pytest
from google.protobuf import json_format
from PIL import Image

import farlight
from conftest import BLOCKS, DEMO, PAGES, PROGRAM, ROOT, bash
from farlight.v1 import service_pb2 as pb
from gltf import Gltf

USUAL_ADDRESS = "127.0.0.1:50051"
# These tests were started by the first. test_deploy.py runs the others, in real clusters.
ELSEWHERE = ("./dev ", "kubectl ", "sbatch ")
# Code within a line or a table.
SPANS = sorted(
    {span for page in PAGES for span in re.findall(r"(?<!`)`([^`\n]+)`", page.read_text())}
)
POSE = {"position": [1, -1, 0.8], "look_at": [0, 0, 0]}
CLOTH = np.array([[0, 0, 0.5], [1, 0, 0.5], [0, 1, 0.5]])
URDF = """<robot name="arm"><link name="base"/>
  <link name="upper"><visual><geometry><box size="1 1 1"/></geometry></visual></link>
  <joint name="shoulder" type="continuous"><parent link="base"/><child link="upper"/></joint>
</robot>"""


def blocks(language):
    found = {name: text for name, (kind, text) in BLOCKS.items() if kind == language}
    return pytest.mark.parametrize("text", found.values(), ids=found.keys())


def test_each_language_is_run():
    assert {kind for kind, _ in BLOCKS.values()} == {"cpp", "json", "python", "sh"}


@pytest.fixture(scope="module")
def files(tmp_path_factory, address):
    folder = tmp_path_factory.mktemp("manual")
    shutil.copytree(ROOT / "examples", folder / "examples")
    scene = json.loads(BLOCKS["scenes-0"][1])
    scene["cameras"][0] |= {"width": 32, "height": 24}
    scene["lights"].append({"name": "key", "point": {}, "pose": {"position": [0, 0, 1]}})
    scene["objects"] += [{"name": "hand"}, {"name": "pebble"}]
    scene["objects"].append({"name": "cloth", "mesh": {"positions": CLOTH.tolist()}})
    for name in ("scene", "studio", "plain"):
        (folder / f"{name}.json").write_text(json.dumps(scene))
    (folder / "scene.steps.jsonl").write_text(BLOCKS["scenes-1"][1])
    (folder / "arm.urdf").write_text(URDF)
    (folder / "wrist.yaml").write_text(
        "width: 32\nheight: 24\nK: [30, 0, 16, 0, 30, 12, 0, 0, 1]\nD: []"
    )
    text = json.dumps(Gltf()).encode()
    text += b" " * (-len(text) % 4)
    header = b"glTF" + np.array([2, 20 + len(text), len(text)], "<u4").tobytes() + b"JSON"
    for name in ("model", "mug"):
        (folder / f"{name}.glb").write_bytes(header + text)
    for name, level in {"desk": 99, "dark": 12, "mid": 60, "light": 220}.items():
        Image.new("RGB", (32, 32), (level,) * 3).save(folder / f"{name}.jpg")
    shutil.copy(DEMO / "studio.hdr", folder / "office.hdr")
    sunlit = 0.18 * (1 + 9 * np.linspace(1, -1, 32).clip(0))[:, None, None]
    for name, level in {"ball": 1, "behind": 1, "grey": sunlit}.items():
        pixels = np.float32(np.ones((32, 32, 3)) * level)
        OpenEXR.File({}, {"RGB": pixels}).write(str(folder / f"{name}.exr"))
    with (
        farlight.connect(address) as client,
        client.open(folder / "scene.json", record=folder / "run") as session,
    ):
        list(session.stream([{}] * 251))
    return folder


@pytest.fixture(autouse=True)
def _among_the_files(files, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "work"))


def call_as_grpcurl(address, *words):
    """Debian has no grpcurl. This makes the same call, and test_deploy.py runs the real one."""
    service, method = words[-1].split("/")
    described = pb.DESCRIPTOR.pool.FindServiceByName(service).methods_by_name[method]
    body = words[words.index("-d") + 1] if "-d" in words else "{}"
    request = json_format.Parse(body, getattr(pb, described.input_type.name)())
    with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        return list(channel.unary_stream(f"/{service}/{method}")(request.SerializeToString()))


def run_commands(text):
    """Servers take free ports, and end as soon as they are ready."""
    serving = {"FARLIGHT_GRPC": "127.0.0.1:0", "FARLIGHT_HTTP": "127.0.0.1:0"}
    text = re.sub(r":(50051|8000)\b", ":0", text)
    return bash(re.sub(r"farlight (serve|view)", r"\g<0> --exit-with-stdin", text), **serving)


@blocks("sh")
def test_commands(text, address):
    if text.startswith("grpcurl"):
        for call in text.split("grpcurl")[1:]:
            assert call_as_grpcurl(address, *shlex.split(call))[0]
    elif text.startswith(ELSEWHERE):
        assert all((ROOT / path).exists() for path in re.findall(r"(?:deploy/\S+|\./dev)", text))
    else:
        assert run_commands(text)


@pytest.mark.parametrize(
    "text", [s for s in SPANS if re.match(r"(source <\()?farlight (?!render$|env$)", s)]
)
def test_commands_within_lines(text):
    if "collect" in text:
        bash("farlight render scene.json --out DIR")
    run_commands(text)


def test_each_command_option_and_extra_that_is_named_exists():
    programs = [
        f"farlight {verb} --help"
        for verb in re.findall(r"^  (\w+)  ", bash("farlight --help"), re.M)
    ]
    programs += [
        f"farlight env {verb} --help"
        for verb in re.findall(r"^  ([a-z-]{3,})  ", bash("farlight env --help"), re.M)
    ]
    known = set(re.findall(r"[\w-]+", bash("\n".join(["farlight --help", *programs]))))
    sources = [ROOT / "dev", ROOT / "client/python/pyproject.toml", *ROOT.glob("bench/*.py")]
    ours = set(re.findall(r"[\w-]+", "".join(path.read_text() for path in sources)))
    for span in SPANS:
        for word in re.findall(r"^farlight (\w+)|^(--[\w-]+)", span):
            assert "".join(word) in known | ours | {"--gpus", "--build-arg"}, span  # Docker's.
        for word in re.findall(r"^\./dev ([\w-]+)|python\[(\w+)\]", span):
            assert "".join(word) in ours, span


@blocks("json")
def test_json(text, client):
    if text.startswith('{"time"'):
        with client.open("scene.json") as session:
            frames = list(session.stream(map(json.loads, text.splitlines())))[-1]
    else:
        given = json.loads(text)
        around = json.loads(Path("scene.json").read_text())
        frames = client.render(around | {"cameras": [given]} if "name" in given else given)
    assert next(iter(frames.values())).color.any()


class Shown(Exception):
    pass


@blocks("python")
def test_python(text, client, address):
    def show(picture):
        assert picture.any()
        raise Shown

    names = {"farlight": farlight, "client": client, "session": client.open("scene.json")}
    names |= {"pose": POSE, "positions": CLOTH, "wrist": {"name": "wrist"}, "show": show}
    if "mujoco" in text:
        import test_mujoco  # noqa: F401  It chooses MuJoCo's own GL, which must come first.
    if "scene_graph" in text:
        from pydrake import geometry

        names |= vars(geometry) | {"scene_graph": geometry.SceneGraph()}
    follow = farlight.Session.follow_tracked_camera
    with (
        contextlib.suppress(Shown),
        mock.patch.object(
            farlight.Session,
            "follow_tracked_camera",
            lambda self: itertools.islice(follow(self), 1),
        ),
    ):
        exec(text.replace(USUAL_ADDRESS, address), names)
    if "frames" in names:
        assert next(iter(names["frames"].values())).color.any()
    if "mujoco" in text:
        assert (names["pixels"][..., 0] > 2.0 * names["pixels"][..., 1] + 20).mean() > 0.003
        assert names["depth"].min() < names["depth"].max()
    if "scene_graph" in text:
        assert "cast_shadows: true" in names["scene_graph"].GetRendererParameterYaml("renderer")


def test_cpp(address):
    """tests/CMakeLists.txt builds the one block."""
    assert [name for name, (kind, _) in BLOCKS.items() if kind == "cpp"] == ["clients-3"]
    program = Path(PROGRAM).parent / "tests" / "manual_snippet"
    assert subprocess.run([program, address], capture_output=True, check=True).stdout[1:4] == b"PNG"

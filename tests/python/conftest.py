import contextlib
import os
import subprocess
from pathlib import Path

import pytest

import farlight

ROOT = Path(__file__).parents[2]
PROGRAM = os.environ.get("FARLIGHT_PROGRAM", ROOT / "build" / "farlight")
DEMO = ROOT / "examples" / "demo"
SHARED = ROOT.parent / "shared"
K0 = {"fx": 500, "fy": 500, "cx": 319.5, "cy": 239.5}


def wall_scene():
    """A matte wall 2 m in front of the camera, under the headlamp."""
    wall = {
        "name": "wall",
        "plane": {"size": [20, 20]},
        "label": 300,
        "pose": {"position": [0, 0, 2]},
        "material": {"base_color": [0.25, 0.5, 1], "specular": 0},
    }
    camera = {"name": "main", "width": 32, "height": 24}
    return {"objects": [wall], "cameras": [camera], "settings": {"tone_map": "none"}}


def run(*arguments, **options):
    command = [PROGRAM, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


@contextlib.contextmanager
def serving(*options):
    """Yields a server's process, and its gRPC and HTTP addresses."""
    command = [PROGRAM, "serve", "--grpc=127.0.0.1:0", "--http=127.0.0.1:0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, *(process.stdout.readline().split()[-1] for _ in range(2))
        finally:
            process.terminate()


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    os.environ["FARLIGHT_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def server():
    with serving("--log-level=warn") as started:
        yield started


@pytest.fixture(scope="session")
def address(server):
    return server[1]


@pytest.fixture
def client(address):
    with farlight.connect(address) as connected:
        yield connected


@pytest.fixture
def session(client):
    return client.open(wall_scene())


@pytest.fixture(params=["raster", "path"])
def engine(request):
    return request.param

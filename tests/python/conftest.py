import contextlib
import os
import re
import shutil
import socket
import subprocess
import time
from http.client import HTTPConnection
from pathlib import Path

import pytest

import farlight

ROOT = Path(__file__).parents[2]
PROGRAM = os.environ.get("FARLIGHT_PROGRAM", ROOT / "build" / "farlight")
DEMO = ROOT / "examples" / "demo"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCKS = {
    f"{page.stem}-{index}": block
    for page in PAGES
    for index, block in enumerate(
        re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.M | re.S)
    )
}
SHARED = ROOT.parent / "shared"
IMPORTS = 'assets_total{cache="miss"}'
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


def bash(script, **variables):
    """Its output, with the program on PATH."""
    variables |= {"PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-ec", script],
        env=os.environ | variables,
        input="",
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@contextlib.contextmanager
def serving(*options, verb="serve", grpc="127.0.0.1:0", http="127.0.0.1:0", **launch):
    """Yields a server's process, and its gRPC and HTTP addresses."""
    command = [PROGRAM, verb, f"--grpc={grpc}", f"--http={http}", *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **launch) as process:
        try:
            yield process, *(process.stdout.readline().split()[-1] for _ in range(2))
        finally:
            process.terminate()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


def fetch(http, path, body=None, method=None, **headers):
    """Returns the status, body and headers."""
    with contextlib.closing(HTTPConnection(http, timeout=120)) as connection:
        named = {key.replace("_", "-"): value for key, value in headers.items()}
        connection.request(method or ("GET" if body is None else "POST"), path, body, named)
        response = connection.getresponse()
        return response.status, response.read(), response.headers


def metrics(http):
    lines = fetch(http, "/metrics")[1].decode().splitlines()
    return {
        line.split()[0].removeprefix("farlight_"): float(line.split()[1])
        for line in lines
        if line[0] != "#"
    }


def eventually(holds, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := holds()):
        assert time.monotonic() < deadline, "it never came to hold"
        time.sleep(0.02)
    return result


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


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu", *quiet]
        )

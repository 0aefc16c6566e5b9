"""Three servers behind real HAProxy, as deploy/haproxy sets it up."""

import contextlib
import re
import shutil
import signal
import subprocess
import time

import pytest

import farlight
from conftest import DEMO, PROGRAM, ROOT, eventually, free_port, metrics, run, serving, wall_scene
from load import LONG, timed
from page import Page

pytestmark = pytest.mark.skipif(not shutil.which("haproxy"), reason="./dev stress installs HAProxy")


class Cluster(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.nodes, self.balancer = folder, {}, None
        self.grpc, self.http = (f"127.0.0.1:{free_port()}" for _ in range(2))

    def add(self, name):
        options = (
            f"--node={name}",
            f"--public-url=http://{self.http}/node/{name}",
            f"--cache={self.folder / name}",
        )
        self.nodes[name] = self.enter_context(serving("--log-level=warn", *options))

    def load(self):
        def lines(match):
            return "".join(
                match[1]
                .replace("server a", f"server {name}")
                .replace("node-a:50051", grpc)
                .replace("node-a:8000", http)
                .replace("port 8000 ", f"port {http.split(':')[1]} ")
                for name, (_, grpc, http) in self.nodes.items()
            )

        text = re.sub(
            r"( +server a .*\n)( +server .*\n)+",
            lines,
            (ROOT / "deploy/haproxy/haproxy.cfg").read_text(),
        )
        (self.folder / "haproxy.cfg").write_text(
            text.replace(" :50051", f" {self.grpc}").replace(" :8000", f" {self.http}")
        )
        older = ["-sf", str(self.balancer.pid)] if self.balancer else []
        self.balancer = self.enter_context(
            subprocess.Popen(["haproxy", "-db", "-f", self.folder / "haproxy.cfg", *older])
        )
        self.callback(self.balancer.kill)
        time.sleep(1)

    def sessions(self):
        return {
            name: metrics(http)["sessions"]
            for name, (process, _, http) in self.nodes.items()
            if process.poll() is None
        }


@pytest.fixture
def cluster(tmp_path):
    with Cluster(tmp_path) as started:
        for name in "abc":
            started.add(name)
        started.load()
        yield started


def node_of(session):
    return re.search("/node/(.)/", session.viewer_url)[1]


def test_a_client_whose_server_is_killed_goes_on_elsewhere(cluster, client):
    steps = [
        {"poses": {"main": {"position": [1.5, i / 20 - 1.5, 1], "look_at": [0, 0, 0]}}}
        for i in range(40)
    ]
    with client.open(DEMO / "scene.json") as session:
        expected = [
            frames["main"].color.tobytes() for frames in session.stream(steps, size=(160, 120))
        ]
    with farlight.connect(cluster.grpc) as balanced, balanced.open(DEMO / "scene.json") as session:
        first = node_of(session)
        for i, frames in enumerate(session.stream(steps, size=(160, 120))):
            assert frames["main"].color.tobytes() == expected[i]
            if i == 10:
                cluster.nodes[first][0].kill()
        assert node_of(session) != first


def test_the_command_line_goes_on_too(cluster, tmp_path, address):
    job = [
        "render",
        DEMO / "scene.json",
        "--steps",
        DEMO / "scene.steps.jsonl",
        "--size=160x120",
        "--out",
    ]
    run(*job, tmp_path / "whole", "--server", address, check=True)
    with subprocess.Popen([PROGRAM, *job, tmp_path / "moved", "--server", cluster.grpc]) as worker:
        eventually(lambda: (tmp_path / "moved/main/000003.color.png").exists())
        cluster.nodes[max(cluster.sessions().items(), key=lambda each: each[1])[0]][0].kill()
    assert worker.returncode == 0
    assert (tmp_path / "moved/manifest.jsonl").read_text() == (
        tmp_path / "whole/manifest.jsonl"
    ).read_text()


def test_each_viewer_reaches_its_session(cluster, browser):
    with farlight.connect(cluster.grpc) as client:
        for session in [client.open(wall_scene()) for _ in range(3)]:
            with contextlib.closing(Page(browser, session.viewer_url, (300, 200))) as page:
                page.shows(lambda picture: picture[100, 150, 0] == pytest.approx(137, abs=3))
                assert eventually(lambda session=session: session.tracked_camera() is not None)


def test_sessions_keep_to_their_nodes_through_every_change(cluster):
    def draws(session, i):
        frames = session.render({"wall": {"position": [0, 0, 1 + i]}}, outputs=["depth"])
        return frames["main"].depth[12, 16] == pytest.approx(1 + i)

    def undisturbed(*names):
        for i, (session, (node, own)) in enumerate(homes.items()):
            if node in names:
                assert draws(session, i)
                assert session.id == own

    def rebuilt(name, seconds):
        with timed(f"Rebuilt from {name} after (s)", seconds):
            for i, (session, (node, _)) in enumerate(homes.items()):
                if node == name:
                    assert draws(session, i)
                    assert node_of(session) != name

    with farlight.connect(cluster.grpc) as client:
        homes = {s: (node_of(s), s.id) for s in [client.open(wall_scene()) for _ in range(60)]}
        assert all(18 <= count <= 22 for count in cluster.sessions().values())
        cluster.nodes["a"][0].kill()
        rebuilt("a", 5)
        undisturbed("b", "c")
        cluster.nodes["b"][0].send_signal(signal.SIGSTOP)
        cluster.callback(cluster.nodes["b"][0].kill)
        rebuilt("b", 45)
        cluster.nodes["b"][0].kill()
        cluster.add("d")
        cluster.load()
        with farlight.connect(cluster.grpc) as later:
            assert "d" in {node_of(later.open(wall_scene())) for _ in range(4)}
        undisturbed("c")
        for session in list(homes)[:9]:
            assert session.tracked_camera() is None
        time.sleep(300 if LONG else 0)
        undisturbed("c")

"""One scene: Farlight's frame time and quality, beside the peers'."""

import json
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

import farlight
from timing import cold_server, compare, milliseconds_since
from workload import Json, Workload, python_for

PEER_FRAMES = 20
PEER_TIMEOUT_S = 240


@dataclass(frozen=True)
class Figures:
    first_ms: float
    frame_ms: float
    memory_mib: int


@dataclass(frozen=True)
class Comparison:
    ours: Figures
    with_sensors_ms: float
    psnr_db: dict[str, float]
    peers: dict[str, Figures | None]
    """None for one that failed."""

    def fastest_peer_ms(self) -> float | None:
        """Among those with PBR."""
        return min(
            (peer.frame_ms for name, peer in self.peers.items() if peer and name != "mujoco"),
            default=None,
        )


def run_peer(name: str, workload: Workload, pictures: Path) -> Figures | None:
    arguments = [
        name,
        workload.path,
        workload.steps_path,
        PEER_FRAMES,
        pictures / f"{workload.name}.{name}.png",
    ]
    try:
        done = subprocess.run(
            [python_for(name), "-m", "peers", *map(str, arguments)],
            cwd=Path(__file__).parent,
            capture_output=True,
            text=True,
            timeout=PEER_TIMEOUT_S,
            check=True,
        )
    except subprocess.SubprocessError as error:
        reason = str(getattr(error, "stderr", None) or error).strip().splitlines()[-1]
        print(f"{name} failed on {workload.name}: {reason}", file=sys.stderr)
        return None
    return Figures(**json.loads(done.stdout.splitlines()[-1]))


def psnr_db(session: farlight.Session, steps: list[Json], camera: str) -> dict[str, float]:
    """Against the same frame at three times the size, averaged down; the mean of six steps."""
    scores: dict[str, list[float]] = {"standard": [], "high": []}
    for step in steps[:: max(len(steps) // 6, 1)]:
        session.update(step.get("poses"))
        for quality, values in scores.items():
            view: farlight.ViewOptions = {"cameras": [camera], "settings": {"quality": quality}}
            small = session.render(**view)[camera].color
            height, width, _ = small.shape
            view["size"] = (3 * width, 3 * height)
            large = session.render(**view)[camera].color
            reference = large.reshape(height, 3, width, 3, 3).mean(axis=(1, 3))
            values.append(10 * np.log10(255**2 / np.mean((small - reference) ** 2)))
    return {quality: statistics.mean(values) for quality, values in scores.items()}


def measure(workload: Workload, peers: list[str], pictures: Path) -> Comparison:
    steps, camera = workload.steps(), workload.camera()
    if any("model" in item for item in workload.scene().get("objects", [])):
        peers = [name for name in peers if name != "mujoco"]
    with cold_server() as client:
        start = time.perf_counter()
        session = client.open(workload.path)
        first = session.render(steps[0].get("poses"), cameras=[camera])[camera].color
        first_ms = milliseconds_since(start)
        Image.fromarray(first).save(pictures / f"{workload.name}.farlight.png")

        def lockstep(*outputs: str) -> float:
            view = {"cameras": [camera], "outputs": outputs}
            return compare([(session, steps, view)])[0].round_trip

        colors = [lockstep("color")]
        memory_mib = client.info().peak_memory_bytes >> 20
        sensors = [lockstep("color", "depth", "label")]
        # A shared machine has slow and quick minutes, so Farlight is timed again after each peer.
        figures = {}
        for name in peers:
            figures[name] = run_peer(name, workload, pictures)
            colors.append(lockstep("color"))
            sensors.append(lockstep("color", "depth", "label"))
        ours = Figures(first_ms, statistics.median(colors), memory_mib)
        return Comparison(
            ours, statistics.median(sensors), psnr_db(session, steps, camera), figures
        )

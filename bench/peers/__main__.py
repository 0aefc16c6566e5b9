"""Times one peer in this process, from poses to pixels, and prints the figures as JSON."""

import importlib
import itertools
import json
import os
import statistics
import sys
import time
from pathlib import Path

import numpy as np
from PIL import Image

from peers.stage import Peer, Stage
from workload import Workload

LEAST_MS = 1000  # A quick peer goes round again, so that it is timed warm.
PATIENCE_MS = 20_000


def peak_memory_mib() -> int:
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1024


def main(name: str, scene: str, steps: str, frames: str, picture: str) -> None:
    os.environ.update(
        EGL_PLATFORM="surfaceless",
        PYOPENGL_PLATFORM="egl",
        MUJOCO_GL="egl",
        VTK_DEFAULT_OPENGL_WINDOW="vtkEGLRenderWindow",
    )
    adapter = importlib.import_module(f"peers.{name}_peer")
    workload = Workload.of(Path(scene), Path(steps))
    stage = Stage(workload)
    moves = [stage.advance(step) for step in workload.steps()]
    # Spread over all the steps, as Farlight is timed on all of them.
    drawn = set(range(0, len(moves), max(len(moves) // int(frames), 1)))

    times: list[float] = []
    start = time.perf_counter()
    peer: Peer = adapter.Adapter(stage)
    pending = {}
    for index, (moved, camera) in itertools.cycle(enumerate(moves)):
        if index == 0 and sum(times[1:]) > LEAST_MS:
            break
        pending.update(moved)
        if index not in drawn:
            continue
        while pending:
            peer.place(*pending.popitem())
        image = peer.draw(camera)
        times.append(1000 * (time.perf_counter() - start))
        if sum(times[1:]) > PATIENCE_MS:
            break
        if len(times) == 1:
            if np.mean(image > 0) < 0.02:
                sys.exit("its picture is black")
            Image.fromarray(image.copy()).save(picture)
        start = time.perf_counter()
    figures = {
        "first_ms": times[0],
        "frame_ms": statistics.median(times[1:] or times),
        "memory_mib": peak_memory_mib(),
    }
    print("\n" + json.dumps(figures), flush=True)
    os._exit(0)  # Not every peer survives the end of its context.


main(*sys.argv[1:])

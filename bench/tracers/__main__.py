"""One tracer on one scene: its times and errors, as JSON, and its converged image."""

import argparse
import importlib
import json
import time
from pathlib import Path

import numpy as np

from tracers import Radiance, Tracer
from workload import Workload

SIZE = (160, 120)
SAMPLES = (16, 64, 256)
CONVERGED_SAMPLES = 4096


def shown(radiance: Radiance) -> Radiance:
    """Compressed as a display would, so that no one bright pixel decides the error."""
    return np.asarray(np.sqrt(radiance.clip(0) / (1 + radiance.clip(0))))


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("name")
    parser.add_argument("scene", type=Path)
    parser.add_argument("converged", type=Path, help="made if it is not there")
    arguments = parser.parse_args()
    module = importlib.import_module(f"tracers.{arguments.name}_tracer")
    workload = Workload(arguments.scene, Path())
    tracer: Tracer = getattr(module, f"{arguments.name.title()}Tracer")(workload, SIZE)
    if not arguments.converged.exists():
        np.save(arguments.converged, tracer.render(CONVERGED_SAMPLES, 9))
    converged = shown(np.load(arguments.converged))

    def run(samples: int, seed: int) -> tuple[float, float]:
        start = time.perf_counter()
        image = tracer.render(samples, seed)
        return time.perf_counter() - start, float(np.mean((shown(image) - converged) ** 2))

    # The faster of two leaves out compiling. What one sample takes is left out as set-up.
    setup = min(run(1, seed)[0] for seed in (0, 1, 2))
    points = []
    for samples in SAMPLES:
        seconds, squares = zip(*(run(samples, seed) for seed in (0, 1)), strict=True)
        points.append(
            [(min(seconds) - setup) * samples / (samples - 1), float(np.mean(squares)) ** 0.5]
        )
    print(json.dumps(points))


main()

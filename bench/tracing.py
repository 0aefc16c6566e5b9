"""Times the path tracer to equal error, beside Mitsuba 3 and Cycles in the same run."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from tables import print_table
from workload import ROOT, SHARED_SCENES, python_for

TRACERS = {"farlight": "Farlight", "mitsuba": "Mitsuba 3", "cycles": "Cycles"}
SCENES = {
    "cornell": ROOT / "examples" / "cornell" / "scene.json",
    "tabletop": SHARED_SCENES / "tabletop.json",
    "living_room": SHARED_SCENES / "living_room.json",
}
Curve = list[list[float]]
"""Seconds and error, at rising numbers of samples."""


def measure(name: str, scene: Path, converged: Path) -> Curve:
    print(f"Timing {name} on {scene}", file=sys.stderr)
    command = [python_for(name), "-m", "tracers", name, str(scene.resolve()), str(converged)]
    done = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"bench: {name} failed on {scene}:\n{done.stderr[-2000:]}")
    radiance = np.load(converged).clip(0)
    levels = 255 * (radiance / (1 + radiance)) ** (1 / 2.2)
    Image.fromarray(levels.astype(np.uint8)).save(converged.with_suffix(".png"))
    curve: Curve = json.loads([line for line in done.stdout.splitlines() if line[:2] == "[["][-1])
    print(curve, file=sys.stderr)
    return curve


def seconds_to(error: float, curve: Curve) -> float:
    """By the power law that fits the curve."""
    seconds, errors = np.log(curve).T
    return float(np.exp(np.polyval(np.polyfit(errors, seconds, 1), np.log(error))))


def main() -> None:
    parser = argparse.ArgumentParser("./dev bench-tracer", description=__doc__)
    parser.add_argument("scenes", nargs="*", type=Path, help="default: the benchmark scenes")
    parser.add_argument("--peers", nargs="*", choices=list(TRACERS)[1:], default=list(TRACERS)[1:])
    arguments = parser.parse_args()
    scenes = {path.stem: path for path in arguments.scenes} or {
        name: path for name, path in SCENES.items() if path.exists()
    }
    folder = ROOT / "build" / "bench" / "converged"
    folder.mkdir(parents=True, exist_ok=True)
    print(f"Converged images are kept in {folder}; delete them when a scene or a tracer changes\n")

    names = ["farlight", *arguments.peers]
    columns = [["", *(f"{TRACERS[name]} (s)" for name in names), "Farlight, to the faster peer"]]
    for title, path in scenes.items():
        curves = [measure(name, path, folder / f"{title}.{name}.npy") for name in names]
        times = [seconds_to(curves[0][1][1], curve) for curve in curves]
        ratio = f"{min(times[1:]) / times[0]:.1f}x" if arguments.peers else "-"
        columns.append([title, *(f"{seconds:.2f}" for seconds in times), ratio])
    print_table([list(row) for row in zip(*columns, strict=True)])


if __name__ == "__main__":
    main()

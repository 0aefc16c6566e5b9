"""Times each feature from Python, C++ and the command line, and ranks them by how far they are
from what their work implies: some plain frames, and a millisecond for each megabyte.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import farlight
from feature_cases import SIZES, Case, Size, cases
from tables import print_table
from timing import milliseconds_since
from workload import ROOT

# Slow cases stop after this long.
PATIENCE_MS = 400


def from_python(client: farlight.Client, case: Case, size: Size) -> list[float]:
    times: list[float] = []
    with client.open(case.scene(size)) as session:
        for step in case.steps():
            start = time.perf_counter()
            for frame in session.render(**step, outputs=case.outputs).values():
                frame.encoded(case.outputs[0])
            times.append(milliseconds_since(start))
            if sum(times[1:]) > PATIENCE_MS and len(times) > 2:
                break
    return times[1:]


def run(*arguments: object) -> tuple[float, str]:
    start = time.perf_counter()
    command = [str(ROOT / "build" / "farlight"), *map(str, arguments)]
    report = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return milliseconds_since(start), report


def from_files(case: Case, size: Size, frames: int, folder: Path) -> tuple[float | None, float]:
    """From C++, where `farlight bench` can repeat the steps; and for each file of `render`."""

    def text(value: object) -> str:
        return json.dumps(value, default=lambda array: array.tolist()) + "\n"

    steps = case.steps()[: frames + 1]
    (folder / "scene.json").write_text(text(case.scene(size)))
    (folder / "steps.jsonl").write_text("".join(map(text, steps)))
    job = [folder / "scene.json", "--steps", folder / "steps.jsonl", "--outputs", *case.outputs]
    lockstep = None
    if "add" not in steps[0]:
        (median,) = re.findall(r"median +([\d.]+)", run("bench", *job, f"--frames={frames}")[1])
        lockstep = float(median)
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as whole:
        start_up, _ = run("render", *job, "--out", first, "--step=0")
        return lockstep, max(run("render", *job, "--out", whole)[0] - start_up, 0) / frames


def main() -> None:
    parser = argparse.ArgumentParser("./dev bench-features", description=__doc__)
    parser.add_argument("words", nargs="*", help="keep to the features whose names hold one")
    parser.add_argument("--python", action="store_true", help="time only that, in about a minute")
    arguments = parser.parse_args()
    words = arguments.words
    rows: dict[str, list[str]] = {}
    distances: dict[str, float] = {}
    with farlight.connect() as client, tempfile.TemporaryDirectory() as folder:
        for size in SIZES.values():
            plain = 0.0
            for case in cases(size, Path(folder)):
                if plain and words and not any(word in case.name for word in words):
                    continue
                times = from_python(client, case, size)
                python = statistics.median(times)
                plain = plain or python
                others = (
                    () if arguments.python else from_files(case, size, len(times), Path(folder))
                )
                distance = python / (case.frames * plain + case.size_bytes / 1e6)
                distances[case.name] = max(distances.get(case.name, 0), distance)
                cells = ", ".join("-" if t is None else f"{t:.0f}" for t in (python, *others))
                print(f"{case.name}: {cells}; {distance:.1f}x", file=sys.stderr)
                rows.setdefault(case.name, []).append(cells)
    titles = [f"{name.title()}: Python, C++, files (ms)" for name in SIZES]
    ranked = sorted(rows, key=distances.__getitem__, reverse=True)
    print_table(
        [["", *titles, "To its work"], *([n, *rows[n], f"{distances[n]:.1f}x"] for n in ranked)]
    )


if __name__ == "__main__":
    main()

"""Times Farlight from Python over gRPC, beside other renderers in the same run."""

import argparse
import os
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import comparison
import farlight
import scenes
import service
from comparison import Comparison, Figures
from tables import print_table
from workload import ROOT, SHARED_SCENES, Workload

PEERS = {"vtk": "VTK", "pyrender": "pyrender", "filament": "Filament", "mujoco": "MuJoCo (no PBR)"}
SUITE = [
    SHARED_SCENES / f"{name}.json" for name in ("ball", "tabletop", "living_room", "warehouse")
]


def rows(
    results: dict[str, Comparison], peers: list[str], averaged: list[str]
) -> Iterator[list[str]]:
    def row(title: str, cell: Callable[[Comparison], str]) -> list[str]:
        return [title, *map(cell, results.values()), ""]

    def peer_row(title: str, name: str, cell: Callable[[Figures], str]) -> list[str]:
        return row(
            title,
            lambda r: "-" if name not in r.peers else cell(p) if (p := r.peers[name]) else "failed",
        )

    def ratio_row(title: str, ours: Callable[[Comparison], float]) -> list[str]:
        ratios = {
            name: best / ours(r) for name, r in results.items() if (best := r.fastest_peer_ms())
        }
        mean = [ratios[name] for name in averaged if name in ratios]
        cells = [f"{ratios[name]:.1f}x" if name in ratios else "-" for name in results]
        return [title, *cells, f"{statistics.geometric_mean(mean):.1f}x" if mean else "-"]

    yield row("Farlight, colour (ms)", lambda r: f"{r.ours.frame_ms:.1f}")
    yield row("Farlight, with depth and label (ms)", lambda r: f"{r.with_sensors_ms:.1f}")
    for name in peers:
        yield peer_row(f"{PEERS[name]}, colour (ms)", name, lambda p: f"{p.frame_ms:.1f}")
    yield ratio_row("Colour, to the fastest PBR peer", lambda r: r.ours.frame_ms)
    yield ratio_row("With depth and label, to the same", lambda r: r.with_sensors_ms)
    yield row(
        "PSNR: standard, high (dB)", lambda r: "{standard:.1f}, {high:.1f}".format(**r.psnr_db)
    )
    yield row("First frame, Farlight (ms)", lambda r: f"{r.ours.first_ms:.0f}")
    yield peer_row("First frame, VTK (ms)", "vtk", lambda p: f"{p.first_ms:.0f}")
    yield row("Memory, Farlight's server (MiB)", lambda r: str(r.ours.memory_mib))
    yield peer_row("Memory, VTK (MiB)", "vtk", lambda p: str(p.memory_mib))


def main(folder: Path) -> None:
    parser = argparse.ArgumentParser("./dev bench", description=__doc__)
    parser.add_argument("scenes", nargs="*", type=Path, help="default: the benchmark scenes")
    parser.add_argument("--steps", type=Path, help="default: NAME.steps.jsonl beside NAME.json")
    parser.add_argument(
        "--peers", nargs="*", choices=PEERS, default=list(PEERS), help="default: all"
    )
    parser.add_argument("--only", choices=["scenes", "service"], help="one part of the figures")
    arguments = parser.parse_args()

    suite = [
        Workload.of(path, arguments.steps)
        for path in arguments.scenes or filter(Path.exists, SUITE)
    ]
    own = [] if arguments.scenes else scenes.write_all(folder)
    workloads = {workload.name: workload for workload in suite + own}
    pictures = ROOT / "build" / "bench"
    pictures.mkdir(exist_ok=True)
    with farlight.connect() as client:
        print(f"{client.info().renderer}, {len(os.sched_getaffinity(0))} CPUs")

    if arguments.only != "service":
        print(f"Each renderer's first frames go to {pictures}\n")
        results = {}
        for name, workload in workloads.items():
            print(f"Timing {name}", file=sys.stderr)
            results[name] = comparison.measure(workload, arguments.peers, pictures)
        averaged = [workload.name for workload in suite or own]
        print_table(
            [
                ["", *results, f"Mean of first {len(averaged)}"],
                *rows(results, arguments.peers, averaged),
            ]
        )
    if arguments.only != "scenes":
        subject = max(
            workloads.values(), key=lambda workload: len(workload.scene().get("lights", []))
        )
        crowd = max(workloads.values(), key=lambda workload: len(workload.scene()["objects"]))
        print_table([[f"On {subject.name}", ""], *map(list, service.measure(subject, crowd))])


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory() as scratch:
            main(Path(scratch))
    except farlight.Error as error:
        sys.exit(f"bench: {error}")

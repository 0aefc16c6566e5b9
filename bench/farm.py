"""Times `farlight render` as a farm runs it. Usage: farm.py SCENE.json"""

import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROGRAM = Path(__file__).resolve().parents[1] / "build" / "farlight"


def main(scene: Path) -> None:
    steps = scene.with_suffix(".steps.jsonl")
    job = [str(scene), "--steps", str(steps)]

    def render(*options: str) -> tuple[float, int, int]:
        with tempfile.TemporaryDirectory() as out:
            start = time.perf_counter()
            subprocess.run(
                [str(PROGRAM), "render", *job, "--out", out, *options],
                check=True,
                capture_output=True,
            )
            seconds = time.perf_counter() - start
            sizes = [path.stat().st_size for path in Path(out).glob("*/*.png")]
        return seconds, len(sizes), sum(sizes)

    render()  # It warms the caches.
    rows = []
    for _ in range(3):
        one, (whole, frames, size) = render("--shard=100/1000")[0], render()
        report = subprocess.run(
            [str(PROGRAM), "bench", *job, f"--frames={frames}"],
            check=True,
            capture_output=True,
            text=True,
        ).stdout
        (raw,) = re.findall(r"pipelined +([\d.]+)", report)
        rows.append((one, (frames - 1) / (whole - one), float(raw), size / frames / 1000))
    one, rate, raw_rate, kilobytes = map(statistics.median, zip(*rows, strict=True))
    print(f"A shard of one frame, from start to exit: {one:.2f} s")
    print(f"PNG files of {kilobytes:.0f} kB: {rate:.1f} a second, {rate / raw_rate:.0%} of raw")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Times the viewer in Chromium. Usage: viewer.py SCENE [WIDTH HEIGHT], by default 1280 720."""

import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

PROGRAM = Path(__file__).resolve().parents[1] / "build" / "farlight"
# Turns the eye at each of the browser's frames or, in lockstep, once the last picture is painted.
FLY = """async (lockstep) => {
  const { viewer } = await import("./js/main.js");
  const frames = [];
  const turn = () => viewer.fly((eye) => eye.orbit(0.004 * Math.cos(performance.now() / 1500), 0));
  let going = true;
  const listen = ({ detail: { latency, timing, frames: [frame] } }) => {
    const beyond = latency - timing.draw_ms - (timing.readback_ms ?? 0);
    frames.push([performance.now(), beyond, frame.width]);
    if (lockstep) setTimeout(turn, 30);
  };
  const tick = () => going && (turn(), requestAnimationFrame(tick));
  viewer.addEventListener("frame", listen);
  lockstep ? turn() : tick();
  await new Promise((done) => setTimeout(done, 10000));
  going = false;
  viewer.removeEventListener("frame", listen);
  return frames.slice(frames.length / 4);
}"""


def main(scene: str, width: int = 1280, height: int = 720) -> None:
    command = [
        str(PROGRAM),
        "view",
        scene,
        "--grpc=127.0.0.1:0",
        "--http=127.0.0.1:0",
        "--exit-with-stdin",
    ]
    with (
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as server,
        sync_playwright() as playwright,
    ):
        assert server.stdout is not None
        url = next(line for line in server.stdout if line.startswith("Open ")).split()[-1]
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-gpu", "--disable-background-networking"],
        )
        page = browser.new_page(viewport={"width": width, "height": height})
        page.goto(url)
        page.locator("#status", has_text="Still").wait_for()
        times, _, widths = zip(*page.evaluate(FLY, False), strict=True)
        rate = 1000 * (len(times) - 1) / (times[-1] - times[0])
        print(f"Moving: {rate:.1f} frames a second, {statistics.median(widths):.0f} pixels wide")
        beyond = sorted(frame[1] for frame in page.evaluate(FLY, True))
        median, high = statistics.median(beyond), beyond[len(beyond) * 19 // 20]
        print(f"Pose to picture, less the draw: {median:.1f} ms; 95 % within {high:.1f}")
        server.terminate()


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))

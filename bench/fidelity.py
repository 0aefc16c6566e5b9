"""How far the raster engine and VTK lie from a path-traced frame, by FLIP (Andersson et al. 2020).

Usage: fidelity.py [SCENE.json]
"""

import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import flip_evaluator
import numpy as np
import numpy.typing as npt

import farlight
from peers import vtk_peer
from peers.stage import Matrix, Stage
from timing import milliseconds_since, timed_step
from workload import SHARED_SCENES, Workload

Picture = npt.NDArray[np.uint8]
EXPOSURES = 2 ** np.arange(-2.5, 1.01, 0.125)


def least_error(reference: Picture, draw: Callable[[float], Picture]) -> float:
    """Under the exposure that suits it best."""

    def error(exposure: float) -> float:
        pictures = (np.float32(picture / 255) for picture in (reference, draw(exposure)))
        return float(flip_evaluator.evaluate(*pictures, "LDR")[1])

    return min(map(error, EXPOSURES))


def main() -> None:
    os.environ.update(EGL_PLATFORM="surfaceless", VTK_DEFAULT_OPENGL_WINDOW="vtkEGLRenderWindow")
    workload = Workload.of(Path(sys.argv[1]) if sys.argv[1:] else SHARED_SCENES / "tabletop.json")
    steps, camera, stage = workload.steps(), workload.camera(), Stage(workload)
    peer = vtk_peer.Adapter(stage)
    errors: dict[str, list[float]] = {"standard": [], "high": [], "VTK": []}
    with farlight.connect() as client, client.open(workload.path) as session:

        def ours(exposure: float, **settings: object) -> Picture:
            return session.render(cameras=[camera], settings=settings | {"exposure": exposure})[
                camera
            ].color

        def theirs(eye: Matrix, exposure: float) -> Picture:
            peer.use(vtk_peer.pipeline(with_shadows=False, exposure=exposure))
            return peer.draw(eye)

        for index, step in enumerate(steps):
            session.update(step.get("poses"))
            moved, eye = stage.advance(step)
            for name, pose in dict(moved).items():
                peer.place(name, pose)
            if index % max(len(steps) // 2, 1):
                continue
            reference = ours(1, engine="path", samples=512)
            errors["VTK"].append(least_error(reference, partial(theirs, eye)))
            for quality in ("standard", "high"):
                errors[quality].append(least_error(reference, partial(ours, quality=quality)))
        print(
            *(f"{name}: FLIP {statistics.mean(each):.3f}" for name, each in errors.items()),
            sep="\n",
        )
        times: list[tuple[float, float]] = []
        peer.use(vtk_peer.pipeline())
        for step in steps[::3]:
            moved, eye = stage.advance(step)
            start = time.perf_counter()
            for name, pose in moved.items():
                peer.place(name, pose)
            peer.draw(eye)
            taken = milliseconds_since(start)
            high, _ = timed_step(session, step, cameras=[camera], settings={"quality": "high"})
            times.append((high, taken))
        print("high: {:.0f} ms a frame; VTK: {:.0f}".format(*np.median(times, 0)), flush=True)
    os._exit(0)  # VTK does not survive the end of its context.


if __name__ == "__main__":
    main()

"""Times the opening of a model of each format, beside trimesh and VTK's readers.

Usage: loading.py [TRIANGLES ...]
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import trimesh
import vtk

import farlight

READERS = {
    "stl": vtk.vtkSTLReader,
    "ply": vtk.vtkPLYReader,
    "obj": vtk.vtkOBJReader,
    "glb": vtk.vtkGLTFReader,
}


def bumpy_ring(triangles: int) -> trimesh.Trimesh:
    side = round((triangles / 2) ** 0.5)
    i, j = np.indices((side, side))
    u, v = 2 * np.pi * i / side, 2 * np.pi * j / side
    tube = 0.3 + 0.03 * np.sin(9 * u) * np.sin(7 * v) + 0.004 * np.sin(60 * u + 3 * v)
    ring = 1 + tube * np.cos(v)
    points = np.stack([ring * np.cos(u), ring * np.sin(u), tube * np.sin(v)], -1)
    steps = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)]
    faces = np.stack([(i + a) % side * side + (j + b) % side for a, b in steps], -1)
    return trimesh.Trimesh(points.reshape(-1, 3), faces.reshape(-1, 3), process=False)


def milliseconds(work: Callable[[], object]) -> str:
    start = time.perf_counter()
    work()
    return f"{1000 * (time.perf_counter() - start):.0f}"


def row(client: farlight.Client, path: Path) -> list[str]:
    scene = {"objects": [{"name": "ring", "model": path}]}
    reader = READERS[path.suffix[1:]]()
    reader.SetFileName(str(path))
    works = [lambda: client.open(scene).close()] * 2 + [lambda: trimesh.load(path), reader.Update]
    return [milliseconds(work) for work in works]


def main() -> None:
    print(
        "| Triangles | Format | First time, ms | Again | trimesh | VTK |\n|---|---|---|---|---|---|"
    )
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FARLIGHT_CACHE"] = folder
        with farlight.connect() as client:
            for triangles in [int(word) for word in sys.argv[1:]] or [10_000, 1_000_000]:
                mesh = bumpy_ring(triangles)
                for kind in READERS:
                    path = Path(folder) / f"ring.{kind}"
                    mesh.export(path, **({"include_normals": True} if kind == "glb" else {}))
                    print(
                        f"| {triangles:,} | {kind} | {' | '.join(row(client, path))} |", flush=True
                    )


if __name__ == "__main__":
    main()

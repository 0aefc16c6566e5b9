"""Times the opening of a model and an image of each format, beside other readers.

Usage: loading.py [TRIANGLES ...]
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import OpenEXR
import trimesh
import vtk
from PIL import Image

import farlight
from tables import print_table
from timing import milliseconds_since
from workload import Json

VTK_READERS = {
    "stl": vtk.vtkSTLReader,
    "ply": vtk.vtkPLYReader,
    "obj": vtk.vtkOBJReader,
    "glb": vtk.vtkGLTFReader,
}
IMAGE_SIDES = (512, 4096)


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
    return f"{milliseconds_since(start):.0f}"


def first_and_again(client: farlight.Client, thing: Json) -> list[str]:
    scene = {"objects": [{"name": "thing", **thing}]}
    return [milliseconds(lambda: client.open(scene).close()) for _ in range(2)]


def read_with_vtk(path: Path) -> None:
    reader = VTK_READERS[path.suffix[1:]]()
    reader.SetFileName(str(path))
    reader.Update()


def models(client: farlight.Client, folder: Path, triangles: int) -> Iterator[list[str]]:
    for kind in (*VTK_READERS, "dae"):
        path = folder / f"ring.{kind}"
        bumpy_ring(triangles).export(path, **({"include_normals": True} if kind == "glb" else {}))
        yield [
            f"{triangles:,} triangles, {kind}",
            *first_and_again(client, {"model": path}),
            milliseconds(partial(trimesh.load, path)),
            milliseconds(partial(read_with_vtk, path)) if kind in VTK_READERS else "-",
        ]


def images(client: farlight.Client, folder: Path, side: int) -> Iterator[list[str]]:
    coarse = np.random.default_rng(side).random((side // 8, side // 8, 3), np.float32)
    levels = cv2.resize(coarse, (side, side))
    for kind in ("png", "jpg", "webp", "tga", "hdr", "exr"):
        path = folder / f"paint.{kind}"
        read: Callable[[str], object]
        if kind == "exr":
            OpenEXR.File({}, {"RGB": levels.astype(np.float16)}).write(str(path))
            read = OpenEXR.File
        elif kind == "hdr":
            cv2.imwrite(str(path), levels)
            read = partial(cv2.imread, flags=cv2.IMREAD_UNCHANGED)
        else:
            Image.fromarray((255 * levels).astype(np.uint8)).save(path)
            read = read_with_pillow
        times = first_and_again(
            client, {"sphere": {"radius": 1}, "material": {"base_color_texture": path}}
        )
        yield [f"{side}x{side}, {kind}", *times, milliseconds(partial(read, str(path)))]


def read_with_pillow(path: str) -> None:
    with Image.open(path) as image:
        image.load()


def main() -> None:
    counts = [int(word) for word in sys.argv[1:]] or [10_000, 1_000_000]
    ours = ["Milliseconds", "First time", "Again"]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FARLIGHT_CACHE"] = folder
        with farlight.connect() as client:
            rows = [row for count in counts for row in models(client, Path(folder), count)]
            print_table([[*ours, "trimesh", "VTK"], *rows])
            rows = [row for side in IMAGE_SIDES for row in images(client, Path(folder), side)]
            print_table([[*ours, "Pillow, OpenCV or OpenEXR"], *rows])


if __name__ == "__main__":
    main()

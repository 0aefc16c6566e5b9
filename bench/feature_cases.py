"""A use of each feature on the demo scene, at two sizes. Nothing is tuned on them."""

import base64
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import numpy.typing as npt

from workload import ROOT, Json, Workload

DEMO = Workload.of(ROOT / "examples" / "demo" / "scene.json")
STEPS = 12


@dataclass(frozen=True)
class Size:
    width: int
    height: int
    count: int
    """Of whatever else a case has many of: 1 is small, and 10 is usual."""


SIZES = {"small": Size(320, 240, 1), "large": Size(2024, 1518, 100)}


@dataclass(frozen=True)
class Case:
    name: str
    changes: Json = field(default_factory=dict)
    """To the scene."""
    outputs: tuple[str, ...] = ("color.raw",)
    edit: Callable[[int], Json] = lambda step: {}
    frames: float = 1
    """The work that it implies, in plain frames."""
    size_bytes: int = 0
    """And in bytes that must be read, changed or encoded, beyond those of a plain frame."""

    def scene(self, size: Size) -> Json:
        camera = DEMO.scene()["cameras"][0] | {"width": size.width, "height": size.height}
        return DEMO.scene() | {"cameras": [camera]} | self.changes

    def steps(self) -> list[Json]:
        return [step | self.edit(i) for i, step in enumerate(DEMO.steps()[:STEPS])]


def outputs(size: Size) -> Iterator[Case]:
    formats = {
        "color": (3, "png jpg tiff"),
        "radiance": (12, "npy exr"),
        "depth": (4, "npy png tiff exr"),
        "label": (4, "npy png"),
        "instance": (4, "npy"),
        "normal": (12, "npy png"),
        "albedo": (12, "npy png"),
        "flow": (8, "npy"),
        "rgba": (4, "png"),
        "false_color": (3, "png"),
        "objects": (0, "json"),
    }
    for output, (pixel_bytes, endings) in formats.items():
        for name in (f"{output}.{ending}" for ending in endings.split()):
            yield Case(name, outputs=(name,), size_bytes=pixel_bytes * size.width * size.height)


def cameras(size: Size) -> Iterator[Case]:
    eye = {"name": "main", "width": size.width, "height": size.height}
    lenses: dict[str, Json] = {
        "OpenCV lens": {"fov_y_deg": 33, "distortion": {"opencv": [-0.2, 0.05, 0, 0]}},
        "fisheye": {"fov_y_deg": 140, "distortion": {"fisheye": [0, 0, 0, 0]}},
        "panorama": {"panorama": {}},
        "orthographic": {"orthographic": {"height": 1.4}},
        "noise": {"fov_y_deg": 33, "noise": {"shot_electrons": 5000, "read": 0.004}},
    }
    for name, lens in lenses.items():
        yield Case(name, {"cameras": [eye | lens]})
    rig = [
        eye | {"name": f"eye{i}", "parent": "main", "pose": {"position": [i / 20, 0, 0]}}
        for i in range(1, 4)
    ]
    yield Case("rig of four", {"cameras": [c | {"fov_y_deg": 33} for c in (eye, *rig)]}, frames=4)


def lights(size: Size) -> Iterator[Case]:
    pose = {"position": [1, -1, 1.8], "look_at": [0, 0, 0]}
    kinds: Json = {
        "point": {},
        "rect": {"size": [0.6, 0.4]},
        "disk": {"radius": 0.3},
        "sphere": {"radius": 0.2},
        "triangle": {"a": [0, 0, 0], "b": [0.5, 0, 0], "c": [0, 0.5, 0]},
    }
    for kind, shape in kinds.items():
        lamp = {"name": "lamp", kind: shape, "intensity": 9, "pose": pose}
        yield Case(f"{kind} light", {"lights": [DEMO.scene()["lights"][0], lamp]})
    places = np.random.default_rng(1).uniform([-1, -1, 0.2], [1, 1, 0.5], (3 * size.count, 3))
    many = [
        {"name": f"l{i}", "point": {}, "range": 0.4, "cast_shadows": False, "pose": {"position": p}}
        for i, p in enumerate(places.tolist())
    ]
    # Each reaches about a twentieth of the stage, and two lights are about a frame's work.
    yield Case("many lights", {"lights": many}, frames=1 + len(many) / 40)


def settings(size: Size) -> Iterator[Case]:
    choices: dict[str, tuple[Json, float]] = {
        "fast": ({"quality": "fast"}, 1),
        "high": ({"quality": "high"}, 9),
        "occlusion": ({"ambient_occlusion": True}, 2),
        "reflections": ({"reflections": True}, 2),
        "Phong": ({"shading": "phong"}, 1),
        "metering": ({"auto_exposure": True}, 1),
        "tracer, 4 samples": ({"engine": "path", "samples": 4}, 12),
    }
    for name, (change, frames) in choices.items():
        yield Case(name, {"settings": change}, frames=frames)
    sky = DEMO.scene()["environment"]
    yield Case("sky box", {"environment": sky | {"skybox": True}})
    yield Case("constellation of 16", {"environment": sky | {"constellation": 16}}, frames=8)
    yield Case("turning sky", edit=lambda i: {"change": {"environment": {"rotation_deg": 9 * i}}})
    objects = DEMO.scene()["objects"]
    glass = {"material": {"transmission": 1, "roughness": 0}}
    yield Case("glass", {"objects": [o | glass if o["name"] == "gold" else o for o in objects]})
    catcher = [o | {"shadow_catcher": o["name"] == "stage"} for o in objects]
    yield Case("shadow catcher", {"objects": catcher}, frames=3)


def cloth(side: int, phase: float) -> npt.NDArray[np.float32]:
    x, y = np.indices((side, side)).reshape(2, -1) / side - 0.5
    return np.column_stack([x, y, 0.6 + 0.05 * np.sin(9 * x + phase)]).astype(np.float32)


def cloth_indices(side: int) -> npt.NDArray[np.uint32]:
    a = np.arange(side * side, dtype=np.uint32).reshape(side, side)[:-1, :-1].ravel()
    return np.column_stack([a, a + side, a + 1, a + 1, a + side, a + side + 1]).reshape(-1, 3)


def write_morphing_cloth(side: int, path: Path) -> None:
    upright = cloth(side, 0)[:, [1, 2, 0]]
    arrays = [upright, cloth(side, 2)[:, [1, 2, 0]] - upright, cloth_indices(side).reshape(-1, 1)]
    arrays += [np.array([[0], [1]], np.float32)] * 2
    prefix = "data:application/octet-stream;base64,"
    primitive = {"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}], "indices": 2}
    channel = {"sampler": 0, "target": {"node": 0, "path": "weights"}}
    model = {
        "asset": {"version": "2.0"},
        "buffers": [
            {"byteLength": a.nbytes, "uri": prefix + base64.b64encode(a.tobytes()).decode()}
            for a in arrays
        ],
        "bufferViews": [{"buffer": i, "byteLength": a.nbytes} for i, a in enumerate(arrays)],
        "accessors": [
            {
                "bufferView": i,
                "count": len(a),
                "componentType": 5125 if a.dtype == np.uint32 else 5126,
                "type": "VEC3" if a.shape[1] == 3 else "SCALAR",
            }
            for i, a in enumerate(arrays)
        ],
        "meshes": [{"primitives": [primitive]}],
        "nodes": [{"mesh": 0}],
        "scenes": [{"nodes": [0]}],
        "animations": [{"samplers": [{"input": 3, "output": 4}], "channels": [channel]}],
    }
    path.write_text(json.dumps(model))


def edits(size: Size, folder: Path) -> Iterator[Case]:
    """The image stays small. A triangle that is drawn anew counts as 300 bytes."""
    camera = {"cameras": [DEMO.scene()["cameras"][0] | {"width": 320, "height": 240}]}
    objects = DEMO.scene()["objects"]
    frames = 320 * 240 / (size.width * size.height)
    count = 5 * size.count

    def crumbs(step: int) -> Json:
        places = np.random.default_rng(step).uniform([-1, -1, 0], [1, 1, 0], (count, 3)).tolist()
        added = [
            {"name": f"{step}.{i}", "box": {"size": [0.02] * 3}, "pose": {"position": place}}
            for i, place in enumerate(places)
        ]
        gone = [f"{step - 1}.{i}" for i in range(count if step else 0)]
        return {"add": {"objects": added}, "remove": gone}

    yield Case("add and remove", camera, edit=crumbs, frames=frames, size_bytes=12 * 300 * count)
    side = round((1000 * size.count) ** 0.5)
    size_bytes = 2 * 300 * side * side
    mesh = {"positions": cloth(side, 0), "indices": cloth_indices(side)}
    yield Case(
        "deforming mesh",
        camera | {"objects": [*objects, {"name": "cloth", "mesh": mesh}]},
        edit=lambda i: {"vertices": {"cloth": {"positions": cloth(side, i)}}},
        frames=frames,
        size_bytes=size_bytes,
    )
    write_morphing_cloth(side, folder / "cloth.gltf")
    animated = [*objects, {"name": "cloth", "model": str(folder / "cloth.gltf")}]
    yield Case("animation", camera | {"objects": animated}, frames=frames, size_bytes=size_bytes)


def cases(size: Size, folder: Path) -> list[Case]:
    """The first is the plain frame."""
    groups = (outputs(size), cameras(size), lights(size), settings(size), edits(size, folder))
    return [Case("plain"), *(case for group in groups for case in group)]

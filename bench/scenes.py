"""Two scenes that the renderer is not tuned on. They are made afresh for each run."""

import json
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from workload import Json, Workload

DEMO = Path(__file__).resolve().parents[1] / "examples" / "demo"
STEPS = 120


def thing(
    name: str, position: Sequence[float], color: Sequence[float], shape: Json, **finish: float
) -> Json:
    material = {"base_color": list(color), **finish}
    return {
        "name": name,
        **shape,
        "pose": {"position": list(position)},
        "label": 1,
        "material": material,
    }


def orchard() -> tuple[Json, Callable[[float], Json]]:
    """Outdoors: 64 trees of 12 parts each under a sun, and a cart that drives between them."""
    random = np.random.default_rng(1)
    objects = [
        thing(
            "ground", (0, 0, -0.5), (0.2, 0.3, 0.1), {"box": {"size": [80, 80, 1]}}, roughness=0.9
        )
    ]
    for tree in range(64):
        x, y = 3.0 * (tree % 8) - 10.5, 3.0 * (tree // 8) - 10.5
        trunk = {"cylinder": {"radius": 0.1, "length": 1.4}}
        crown = {"ellipsoid": {"radii": random.uniform(0.6, 0.9, 3).tolist()}}
        objects.append(thing(f"trunk{tree}", (x, y, 0.7), (0.25, 0.15, 0.08), trunk))
        objects.append(thing(f"crown{tree}", (x, y, 1.9), (0.1, 0.35, 0.08), crown, roughness=0.8))
        for fruit, way in enumerate(random.normal(size=(10, 3))):
            place = (0.8 * way / np.linalg.norm(way) + (x, y, 1.9)).tolist()
            objects.append(
                thing(
                    f"fruit{tree}.{fruit}",
                    place,
                    (0.8, 0.1, 0.05),
                    {"sphere": {"radius": 0.07}},
                    roughness=0.3,
                )
            )
    objects.append(
        thing("cart", (0, 0, 0.4), (0.9, 0.6, 0.1), {"box": {"size": [0.8, 1.2, 0.5]}}, metallic=1)
    )
    scene = {
        "objects": objects,
        "lights": [
            {
                "name": "sun",
                "directional": {},
                "intensity": 3,
                "pose": {"direction": [0.5, 0.3, -0.8]},
            }
        ],
        "environment": {"map": "studio.hdr"},
    }

    def poses(t: float) -> Json:
        return {
            "cart": {"position": [0, 2 * t - 6, 0.4]},
            "main": {
                "position": [0.8 * np.sin(t), 2 * t - 11, 2.2],
                "look_at": [0, 2 * t - 4, 0.8],
            },
        }

    return scene, poses


def knot(segments: int = 400, sides: int = 32) -> Json:
    """A trefoil tube of 25,600 triangles."""
    t = np.linspace(0, 2 * np.pi, segments, endpoint=False)
    spine = 0.11 * np.column_stack(
        [np.sin(t) + 2 * np.sin(2 * t), -np.sin(3 * t), np.cos(t) - 2 * np.cos(2 * t)]
    )
    along = np.roll(spine, -1, 0) - np.roll(spine, 1, 0)
    across = np.cross(along, (0, 1, 0))
    axes = np.stack([across, np.cross(along, across)], 1)
    axes /= np.linalg.norm(axes, axis=2, keepdims=True)
    turn = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    normals = np.column_stack([np.cos(turn), np.sin(turn)]) @ axes
    a = np.arange(segments * sides).reshape(segments, sides)
    b, d = np.roll(a, -1, 1), np.roll(a, -1, 0)
    c = np.roll(b, -1, 0)
    return {
        "positions": (spine[:, None] + 0.045 * normals).reshape(-1, 3).round(5).tolist(),
        "normals": normals.reshape(-1, 3).round(4).tolist(),
        "indices": np.stack([a, b, c, a, c, d], -1).reshape(-1, 3).tolist(),
    }


def gallery() -> tuple[Json, Callable[[float], Json]]:
    """Indoors: six turning sculptures behind glass, under three spots and a bulb."""
    objects = [
        thing(
            "floor", (0, 0, -0.05), (0.5, 0.4, 0.3), {"box": {"size": [8, 8, 0.1]}}, roughness=0.3
        )
    ]
    for wall, (x, y) in enumerate([(4.0, 0.0), (-4, 0), (0, 4), (0, -4)]):
        size = [0.1 if x else 8, 0.1 if y else 8, 3.5]
        objects.append(
            thing(f"wall{wall}", (x, y, 1.75), (0.8, 0.8, 0.75), {"box": {"size": size}})
        )
    places = [(1.8 * np.cos(i * np.pi / 3), 1.8 * np.sin(i * np.pi / 3)) for i in range(6)]
    sculpture = {"mesh": knot()}
    for i, (x, y) in enumerate(places):
        objects.append(
            thing(
                f"plinth{i}",
                (x, y, 0.45),
                (0.9, 0.9, 0.9),
                {"cylinder": {"radius": 0.3, "length": 0.9}},
            )
        )
        objects.append(
            thing(
                f"knot{i}",
                (x, y, 1.3),
                (0.9, 0.3 + 0.1 * i, 0.2),
                sculpture,
                metallic=i % 2,
                roughness=0.3,
            )
        )
        if i % 2:
            objects.append(
                thing(
                    f"glass{i}",
                    (x, y, 1.35),
                    (0.8, 0.9, 1, 0.2),
                    {"box": {"size": [0.9] * 3}},
                    roughness=0.1,
                )
            )
    lights: list[Json] = [
        {"name": "bulb", "point": {}, "intensity": 8, "pose": {"position": [0, 0, 3]}}
    ]
    for i, (x, y) in enumerate(places[::2]):
        pose = {"position": [-x, -y, 3.2], "look_at": [x, y, 1]}
        lights.append({"name": f"spot{i}", "spot": {"cone_deg": 35}, "intensity": 25, "pose": pose})

    def poses(t: float) -> Json:
        turning = {
            f"knot{i}": {"position": [x, y, 1.3], "rpy_deg": [0, 0, 40 * t + 30 * i]}
            for i, (x, y) in enumerate(places)
        }
        return turning | {
            "main": {
                "position": [3.5 * np.cos(t / 2), 3.5 * np.sin(t / 2), 1.7],
                "look_at": [0, 0, 1],
            }
        }

    return {
        "objects": objects,
        "lights": lights,
        "environment": {"map": "studio.hdr", "intensity": 0.3},
    }, poses


def write_all(folder: Path) -> list[Workload]:
    shutil.copy(DEMO / "studio.hdr", folder)
    workloads = []
    for make in (orchard, gallery):
        scene, poses = make()
        camera = {
            "name": "main",
            "width": 640,
            "height": 480,
            "fov_y_deg": 55,
            "near": 0.1,
            "far": 100,
            "pose": poses(0)["main"],
        }
        path = folder / f"{make.__name__}.json"
        path.write_text(
            json.dumps(scene | {"cameras": [camera], "settings": {"tone_map": "filmic"}})
        )
        lines = [json.dumps({"time": i / 30, "poses": poses(i / 30)}) + "\n" for i in range(STEPS)]
        path.with_suffix(".steps.jsonl").write_text("".join(lines))
        workloads.append(Workload.of(path))
    return workloads

"""Shadows from environments, and objects set into a photograph. Usage: environments.py FOLDER"""

import sys
import tempfile
from pathlib import Path
from typing import Any

from PIL import Image

import farlight

Json = dict[str, Any]

PLANKS = Path(__file__).resolve().parent / "demo" / "planks.jpg"
EYE_HEIGHT = 1.2
FLOOR = {"name": "floor", "plane": {"size": [30, 30]}}
POST = {
    "name": "post",
    "box": {"size": [0.15, 0.15, 0.9]},
    "pose": {"position": [0.62, -0.45, 0.45]},
}
NEW: list[Json] = [
    {
        "name": "ball",
        "sphere": {"radius": 0.3},
        "pose": {"position": [-0.35, 0, 0.3]},
        "material": {"metallic": 1, "roughness": 0.05},
    },
    {
        "name": "crate",
        "box": {"size": [0.45] * 3},
        "pose": {"position": [0.45, 0.2, 0.225], "rpy_deg": [0, 0, 30]},
        "material": {"base_color": [0.7, 0.12, 0.08]},
    },
]
REAL: list[Json] = [
    FLOOR | {"material": {"base_color_texture": PLANKS, "uv_scale": [12, 12], "specular": 0}},
    POST | {"material": {"base_color": [0.15, 0.3, 0.55], "specular": 0}},
]
CAMERA = {
    "name": "main",
    "width": 280,
    "height": 210,
    "pose": {"position": [0.3, -1.8, 1.0], "look_at": [0, 0, 0.2]},
}


def make_probe(client: farlight.Client, path: Path) -> Path:
    """A 360-degree frame of a sunny deck."""
    sun = {
        "name": "sun",
        "sphere": {"radius": 0.2},
        "intensity": 7000,
        "visible": True,
        "temperature_k": 5000,
        "pose": {"position": [-9, 5, 10]},
    }
    eye = {"position": [0, 0, EYE_HEIGHT], "direction": [1, 0, 0]}
    scene = {
        "objects": REAL[:1],
        "lights": [sun],
        "cameras": [{"name": "main", "width": 2048, "height": 1024, "panorama": {}, "pose": eye}],
        "environment": {"color": [0.2, 0.28, 0.45]},
    }
    path.write_bytes(client.render(scene, outputs=["radiance.exr"])["main"].encoded("radiance"))
    return path


def draw(client: farlight.Client, scratch: Path, folder: Path) -> None:
    sky = {"map": make_probe(client, scratch / "deck.exr")}
    studio = {"studio": True, "intensity": 0.7}
    scene = {
        "objects": [FLOOR | {"material": {"base_color": [0.5] * 3}}, *NEW],
        "cameras": [CAMERA],
        "environment": sky,
    }
    traced = {"settings": {"engine": "path", "samples": 128}}
    shadows: dict[str, Json] = {
        "a sun": {},
        "soft boxes, at high": {"environment": studio, "settings": {"quality": "high"}},
        "constellation: 32": {"environment": studio | {"constellation": 32}},
        "path engine": {"environment": studio} | traced,
    }
    client.compare(scene, shadows).save(folder / "shadows.jpg", quality=80)

    photograph = client.render(scene | traced | {"objects": REAL})["main"].color
    Image.fromarray(photograph).save(scratch / "plate.png")
    catchers = [thing | {"shadow_catcher": True} for thing in (FLOOR, POST)]
    scene |= {"objects": catchers + NEW, "cameras": [CAMERA | {"plate": scratch / "plate.png"}]}
    ground = {
        "environment": sky | {"ground": {"height": EYE_HEIGHT}},
        "objects": catchers[:1] + NEW,
    }
    plates: dict[str, Json] = {
        "the plate": {"objects": catchers},
        "raster engine": {},
        "path engine": traced,
        "a ground, and no plate": ground | {"cameras": [CAMERA]},
    }
    client.compare(scene, plates).save(folder / "plates.jpg", quality=80)


if __name__ == "__main__":
    out = Path(sys.argv[1])
    out.mkdir(parents=True, exist_ok=True)
    with farlight.connect() as connected, tempfile.TemporaryDirectory() as temporary:
        draw(connected, Path(temporary), out)

"""A tour of lighting, as sheets of pictures. Usage: lighting.py FOLDER"""

import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import farlight

Json = dict[str, Any]

STUDIO = Path(__file__).resolve().parent / "demo" / "studio.hdr"
KEY = {"position": [-1, -0.9, 1.5], "look_at": [0, 0, 0]}
NEAR = {"position": [-0.5, 0.7, 0.8], "look_at": [0, -0.2, 0]}


def things(**ball: Any) -> list[Json]:
    return [
        {"name": "floor", "plane": {"size": [8, 8]}, "material": {"base_color": [0.4] * 3}},
        {
            "name": "ball",
            "sphere": {"radius": 0.25},
            "pose": {"position": [-0.25, 0, 0.25]},
            "material": {"base_color": [0.9, 0.45, 0.15], "roughness": 0.3} | ball,
        },
        {
            "name": "post",
            "box": {"size": [0.15, 0.15, 0.7]},
            "pose": {"position": [0.3, 0.1, 0.35], "rpy_deg": [0, 0, 30]},
            "material": {"base_color": [0.1, 0.3, 0.8]},
        },
    ]


def faceted() -> list[Json]:
    """With a ball of few triangles."""
    i, j = np.indices((9, 13))
    down, around = i * np.pi / 8, j * np.pi / 6
    normals = np.stack(
        [np.sin(down) * np.cos(around), np.sin(down) * np.sin(around), np.cos(down)], -1
    ).reshape(-1, 3)
    indices = np.add.outer((13 * i + j)[:-1, :-1], [0, 13, 14, 0, 14, 1]).ravel()
    floor, ball, post = things(phong={"specular": [0.6] * 3})
    del ball["sphere"]
    return [
        floor,
        ball | {"mesh": {"positions": normals / 4, "normals": normals, "indices": indices}},
        post,
    ]


def lit_by(**light: Any) -> Json:
    return {"lights": [{"name": "key", "pose": KEY, "intensity": 8} | light]}


def in_studio(**fields: Any) -> Json:
    return {"lights": None, "environment": {"map": STUDIO} | fields}


SCENE: Json = lit_by(point={}) | {
    "objects": things(),
    "cameras": [
        {
            "name": "main",
            "width": 256,
            "height": 192,
            "pose": {"position": [0.3, -1.7, 0.9], "look_at": [0.05, 0, 0.3]},
        }
    ],
    "settings": {"quality": "high", "background": [0.1, 0.1, 0.1]},
}


def clipped_studio(client: farlight.Client, path: Path) -> Path:
    """The studio as a PNG holds it, with nothing brighter than white."""
    camera = {
        "name": "main",
        "width": 512,
        "height": 256,
        "panorama": {},
        "pose": {"direction": [1, 0, 0]},
    }
    scene = {"cameras": [camera], "environment": {"map": STUDIO}, "settings": {"tone_map": "none"}}
    Image.fromarray(client.render(scene)["main"].color).save(path)
    return path


def balanced(client: farlight.Client) -> dict[str, Json]:
    dim = {"environment": {"map": STUDIO, "intensity": 0.4}}
    with client.open(SCENE | dim) as session:
        return {
            f"lamp : environment = {ratio}": dim
            | lit_by(point={}, intensity=session.balance("key", ratio))
            for ratio in (0.1, 0.5, 2, 8)
        }


def sheets(client: farlight.Client, scratch: Path) -> dict[str, dict[str, Json]]:
    shown = {"pose": NEAR, "visible": True, "intensity": 30}
    glass = things(transmission=1, roughness=0, base_color=[0.3, 1, 0.5])
    mirror = things(metallic=1, roughness=0.05)
    return {
        "types": {
            "directional": lit_by(directional={}, intensity=3),
            "point, 2700 K": lit_by(point={}, temperature_k=2700),
            "spot": lit_by(spot={"cone_deg": 22}),
            "spot, with an inner cone": lit_by(spot={"cone_deg": 30, "inner_cone_deg": 5}),
            "rect": lit_by(rect={"size": [0.5, 0.25]}, **shown),
            "disk": lit_by(disk={"radius": 0.2}, **shown),
            "sphere": lit_by(sphere={"radius": 0.15}, **shown),
            "triangle": lit_by(
                triangle={"a": [-0.3, 0, 0], "b": [0.3, 0, 0], "c": [0, 0.3, 0]}, **shown
            ),
        },
        "attenuation": {
            str(terms): lit_by(point={}, attenuation=terms, intensity=2, pose=NEAR)
            for terms in ([1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1])
        },
        "shadows": {
            "off": lit_by(point={}, cast_shadows=False),
            "from a point": {},
            "from a ball of 0.2 m": lit_by(point={"radius": 0.2}),
            "through glass": {"objects": glass},
        },
        "roughness": {
            f"{'metal' if metallic else 'dielectric'}, roughness {roughness}": in_studio()
            | {"objects": things(metallic=metallic, roughness=roughness)}
            for metallic in (0, 1)
            for roughness in (0, 0.2, 0.5, 1)
        },
        "environments": {
            "HDR": in_studio() | {"objects": mirror},
            "PNG": in_studio(map=clipped_studio(client, scratch / "studio.png"))
            | {"objects": mirror},
            "HDR, effects off": in_studio()
            | {"objects": mirror, "settings": {"reflections": False, "ambient_occlusion": False}},
            "HDR, path traced": in_studio() | {"objects": mirror, "settings": {"engine": "path"}},
        },
        "exposure": {
            f"exposure {x:g}": {"settings": {"exposure": x}} for x in 4.0 ** np.arange(-1.5, 2)
        },
        "balance": balanced(client),
        "classic": {
            shading: {
                "objects": faceted(),
                "settings": {"shading": shading},
            }
            | lit_by(directional={}, intensity=3)
            for shading in ("phong", "gouraud", "flat", "wireframe")
        },
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    with farlight.connect() as connected, tempfile.TemporaryDirectory() as temporary:
        for name, variants in sheets(connected, Path(temporary)).items():
            connected.compare(SCENE, variants).save(folder / f"{name}.jpg", quality=80)

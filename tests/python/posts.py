"""Requests as Drake's client makes them."""

import io
import json

import numpy as np
import tifffile
from PIL import Image

from conftest import fetch
from gltf import Gltf

BOUNDARY = "-----a-boundary"
TYPE = f"multipart/form-data; boundary={BOUNDARY}"
CAMERA = {"width": 640, "height": 480, "near": 0.01, "far": 10, "min_depth": 0.01, "max_depth": 10}
LENS = {"focal_x": 500, "focal_y": 500, "center_x": 319.5, "center_y": 239.5}


def card_scene(side=1, at=(0, 0, 0)):
    """A square in the plane z = 0, seen from (0, 0, 1) with +y up."""
    scene = Gltf(baseColorFactor=[7 / 255, 1 / 255, 0, 1])
    scene["nodes"][0] |= {"scale": [side, side, 1], "translation": list(at)}
    camera = {"name": "Camera Node", "camera": 0, "translation": [0, 0, 1]}
    scene["scenes"][0]["nodes"].append(scene.add("nodes", camera))
    return scene


def form(scene, kind="color", **changes):
    text = scene if isinstance(scene, bytes) else json.dumps(scene).encode()
    fields = {"image_type": kind, **CAMERA, **LENS, "scene": text, **changes}
    parts = [
        f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="{name}"\r\n\r\n'.encode()
        + (value if isinstance(value, bytes) else str(value).encode())
        for name, value in fields.items()
        if value is not None
    ]
    return b"\r\n".join([*parts, f"--{BOUNDARY}--\r\n".encode()])


def post(http, scene, kind="color", path="/render", **changes):
    """Returns the image, or else the status and the message."""
    status, body, _ = fetch(http, path, form(scene, kind, **changes), Content_Type=TYPE)
    if status != 200:
        return status, json.loads(body)["message"]
    return (
        tifffile.imread(io.BytesIO(body))
        if kind == "depth"
        else np.array(Image.open(io.BytesIO(body)))
    )

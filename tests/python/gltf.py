"""Builds small glTF files."""

import base64
import io
import json

import numpy as np
from PIL import Image

SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) / 2
# glTF's +y becomes +z, so this camera sees a file's x to the right and its y upward.
FRONT = {"position": [0, -5, 0], "direction": [0, 1, 0]}


def data_uri(content):
    return "data:application/octet-stream;base64," + base64.b64encode(content).decode()


class Gltf(dict):
    """It starts as one node, "card", with a square of side 1 that faces +z."""

    def __init__(self, **material):
        super().__init__(asset={"version": "2.0"}, scenes=[{"nodes": [0]}])
        self.primitive = {
            "attributes": {
                "POSITION": self.accessor(SQUARE),
                "NORMAL": self.accessor([[0, 0, 1]] * 4),
                "TEXCOORD_0": self.accessor(SQUARE[:, :2] * [1, -1] + 0.5),
            },
            "indices": self.accessor([0, 1, 2, 0, 2, 3], "<u2"),
            "material": 0,
        }
        self.add("meshes", {"primitives": [self.primitive]})
        self.add("nodes", {"name": "card", "mesh": 0})
        self.add("materials", {"pbrMetallicRoughness": {"metallicFactor": 0} | material})

    def add(self, key, item):
        self.setdefault(key, []).append(item)
        return len(self[key]) - 1

    def accessor(self, values, dtype="<f4"):
        array = np.array(values, dtype)
        buffer = self.add("buffers", {"uri": data_uri(array.tobytes()), "byteLength": array.nbytes})
        width = array[0].size
        accessor = {
            "bufferView": self.add("bufferViews", {"buffer": buffer, "byteLength": array.nbytes}),
            "componentType": 5126 if dtype == "<f4" else 5123,
            "count": len(array),
            "type": {1: "SCALAR", 16: "MAT4"}.get(width, f"VEC{width}"),
        }
        return self.add("accessors", accessor)

    def texture(self, pixels):
        Image.fromarray(np.array(pixels, np.uint8)).save(png := io.BytesIO(), "png")
        image = self.add("images", {"uri": data_uri(png.getvalue())})
        sampler = self.add("samplers", {"magFilter": 9728})
        return {"index": self.add("textures", {"source": image, "sampler": sampler})}

    def extend(self, name, **fields):
        self.add("extensionsUsed", f"KHR_materials_{name}")
        self["materials"][0].setdefault("extensions", {})[f"KHR_materials_{name}"] = fields
        return self

    def animate(self, path, times, values, curve="LINEAR", node=0, name=""):
        sampler = {
            "input": self.accessor(times),
            "output": self.accessor(values),
            "interpolation": curve,
        }
        channel = {"sampler": 0, "target": {"node": node, "path": path}}
        self.add("animations", {"name": name, "samplers": [sampler], "channels": [channel]})
        return self

    def save(self, folder):
        path = folder / f"model-{len(list(folder.iterdir()))}.gltf"
        path.write_text(json.dumps(self))
        return path

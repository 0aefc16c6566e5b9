"""A scene in real Drake, which several engines draw."""

import json

import numpy as np
from PIL import Image
from pydrake import geometry as g
from pydrake.common import MemoryFile
from pydrake.math import RigidTransform, RollPitchYaw, RotationMatrix
from pydrake.systems.sensors import CameraInfo

import farlight.drake

EMPTY, DONT_CARE = int(g.RenderLabel.kEmpty), int(g.RenderLabel.kDontCare)
TENT = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0], [0.3, 0.1, 1.5]], "<f4") * 0.15
SIDES = [(0, 1, 4), (1, 2, 4), (2, 3, 4), (3, 0, 4), (0, 2, 1), (0, 3, 2)]
CORNERS = TENT[np.ravel(SIDES)]
_NORMALS = np.cross(CORNERS[1::3] - CORNERS[::3], CORNERS[2::3] - CORNERS[::3])
NORMALS = np.repeat(_NORMALS / np.linalg.norm(_NORMALS, axis=1)[:, None], 3, axis=0)
UVS = CORNERS[:, :2] / 0.3 + 0.5


def looking(position, target=(0, 0, 0.1)):
    z = np.subtract(target, position) / np.linalg.norm(np.subtract(target, position))
    x = np.cross(z, [0, 0, 1]) / np.linalg.norm(np.cross(z, [0, 0, 1]))
    return RigidTransform(RotationMatrix(np.column_stack([x, np.cross(z, x), z])), position)


def write_meshes(folder):
    texture = np.zeros((64, 64, 3), np.uint8) + np.uint8([60, 160, 200])
    texture[:32, :40] = [220, 130, 70]
    Image.fromarray(texture).save(folder / "paint.png")
    lines = [
        f"{kind} {' '.join(map(str, row))}"
        for kind, table in (("v", CORNERS), ("vn", NORMALS), ("vt", UVS))
        for row in table
    ]
    faces = [f"f {' '.join(f'{k}/{k}/{k}' for k in range(i + 1, i + 4))}" for i in range(0, 18, 3)]
    (folder / "plain.obj").write_text("\n".join(lines + faces) + "\n")
    (folder / "tent.mtl").write_text("newmtl paint\nKd 1 1 1\nmap_Kd paint.png\n")
    (folder / "tent.obj").write_text(
        "\n".join(["mtllib tent.mtl", *lines, "usemtl paint", *faces]) + "\n"
    )
    arrays = [a.astype("<f4") for a in (CORNERS, NORMALS, UVS)]
    (folder / "tent.bin").write_bytes(b"".join(a.tobytes() for a in arrays))
    material = {"baseColorTexture": {"index": 0}, "metallicFactor": 0, "roughnessFactor": 0.6}
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [
            {"mesh": 0, "translation": [0, 0.15, 0], "rotation": [0, 0.28, 0, 0.96]},
            {"camera": 0, "name": "Camera Node"},
        ],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}],
        "meshes": [
            {
                "primitives": [
                    {"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "material": 0}
                ]
            }
        ],
        "materials": [{"pbrMetallicRoughness": material}],
        "textures": [{"source": 0, "extensions": {"KHR_texture_basisu": {"source": 0}}}],
        "images": [{"uri": "paint.png"}],
        "buffers": [{"uri": "tent.bin", "byteLength": sum(a.nbytes for a in arrays)}],
        "bufferViews": [
            {"buffer": 0, "byteOffset": 216 * i, "byteLength": a.nbytes}
            for i, a in enumerate(arrays)
        ],
        "accessors": [
            {
                "bufferView": i,
                "componentType": 5126,
                "count": 18,
                "type": f"VEC{a.shape[1]}",
                "min": a.min(0).tolist(),
                "max": a.max(0).tolist(),
            }
            for i, a in enumerate(arrays)
        ],
    }
    (folder / "tent.gltf").write_text(json.dumps(document))


def in_memory(path, *beside):
    files = {name: MemoryFile.Make(path.with_name(name)) for name in beside}
    return g.InMemoryMesh(mesh_file=MemoryFile.Make(path), supporting_files=files)


class Stage:
    """Its engines are "vtk", "adapter" and, with a `url`, "http"."""

    def __init__(self, client, url=None, endpoint="render", **params):
        self.graph = g.SceneGraph()
        params = g.RenderEngineVtkParams(**params)
        self.engine = farlight.drake.RenderEngine(self.graph, params, client=client)
        self.graph.AddRenderer("adapter", self.engine)
        self.graph.AddRenderer("vtk", g.MakeRenderEngineVtk(params))
        if url:
            remote = g.RenderEngineGltfClientParams(base_url=url, render_endpoint=endpoint)
            self.graph.AddRenderer("http", g.MakeRenderEngineGltfClient(remote))
        self.source = self.graph.RegisterSource("test")
        self.context = self.graph.CreateDefaultContext()
        self.engine.follow(self.context)
        self.pose = looking([1.2, -2.1, 1.3])
        self.info = CameraInfo(640, 480, 560, 590, 300.25, 251.5)
        self.ids = {}

    def add(self, label, shape, position, rgba=None, rpy=(0, 0, 0)):
        properties = g.PerceptionProperties()
        properties.AddProperty(
            "label", "id", g.RenderLabel(label) if isinstance(label, int) else label
        )
        if rgba:
            properties.AddProperty("phong", "diffuse", g.Rgba(*rgba))
        instance = g.GeometryInstance(
            RigidTransform(RollPitchYaw(rpy), position), shape, str(int(label))
        )
        instance.set_perception_properties(properties)
        self.ids[int(label)] = self.graph.RegisterGeometry(
            self.context, self.source, self.graph.world_frame_id(), instance
        )

    def furnish(self, folder, gltf=True):
        write_meshes(folder)
        self.add(0, g.Box(2.4, 2, 0.1), [0, 0, -0.05], (0.5, 0.5, 0.5))
        self.add(1, g.Box(0.2, 0.3, 0.4), [-0.6, 0.5, 0.2], (0.8, 0.2, 0.2), (0, 0, 0.3))
        self.add(2, g.Sphere(0.1), [0, -0.6, 0.1], (0.2, 0.7, 0.2))
        self.add(3, g.Cylinder(0.08, 0.3), [0.6, 0.6, 0.15], (0.2, 0.3, 0.9))
        self.add(4, g.Capsule(0.06, 0.2), [-0.6, -0.5, 0.1], (0.8, 0.8, 0.3), (1.2, 0, 0.5))
        self.add(5, g.Ellipsoid(0.12, 0.08, 0.05), [0.6, -0.5, 0.05])
        self.add(300, g.Mesh(folder / "tent.obj", [1, 1.3, 1.1]), [0, 0.6, 0.001])
        self.add(301, g.Mesh(in_memory(folder / "plain.obj")), [-0.6, 0, 0.001], (0.7, 0.4, 0.8))
        self.add(302, g.Convex(folder / "plain.obj", 0.9), [0.6, 0, 0.001], (0.3, 0.7, 0.7))
        if gltf:
            mesh = in_memory(folder / "tent.gltf", "tent.bin", "paint.png")
            self.add(20000, g.Mesh(mesh, [1.2, 1, 0.8]), [0, 0, 0.05], rpy=(0, 0, 0.4))
        return self

    def draw(self, name, kind, depth_range=(0.1, 9)):
        core = g.RenderCameraCore(name, self.info, g.ClippingRange(0.1, 10), RigidTransform())
        camera = (
            g.DepthRenderCamera(core, g.DepthRange(*depth_range))
            if kind == "Depth"
            else g.ColorRenderCamera(core)
        )
        query = self.graph.get_query_output_port().Eval(self.context)
        image = getattr(query, f"Render{kind}Image")(camera, self.graph.world_frame_id(), self.pose)
        return np.squeeze(image.data).copy()

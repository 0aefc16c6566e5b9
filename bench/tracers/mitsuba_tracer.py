"""Mitsuba 3, on its LLVM back end."""

from collections.abc import Iterator
from typing import Any

import mitsuba as mi
import numpy as np
import trimesh

from peers.stage import STAND_UP, Stage, cone_of, finish_of, shape_of
from tracers import MAX_BOUNCES, Radiance
from workload import Json, Workload

# More are traced in passes, to bound the memory.
SAMPLES_A_PASS = 256


def rgb(color: Any, scale: float = 1) -> Json:
    return {"type": "rgb", "value": [scale * float(channel) for channel in color[:3]]}


def bitmap(values: Any) -> Json:
    return {"type": "bitmap", "bitmap": mi.Bitmap(np.ascontiguousarray(values, "f4")), "raw": True}


def texels(image: Any) -> Any:
    return np.asarray(image.convert("RGB")) / 255


def model_bsdf(material: Any) -> Json:
    color = np.ones(3) if material.baseColorFactor is None else material.baseColorFactor[:3] / 255
    metallic, roughness = (
        1 if factor is None else factor
        for factor in (material.metallicFactor, material.roughnessFactor)
    )
    bsdf = {
        "type": "principled",
        "base_color": rgb(color),
        "metallic": metallic,
        "roughness": roughness,
    }
    if material.baseColorTexture is not None:
        bsdf["base_color"] = bitmap(texels(material.baseColorTexture) ** 2.2 * color)
    if material.metallicRoughnessTexture is not None:
        finish = texels(material.metallicRoughnessTexture)
        bsdf["roughness"] = bitmap(finish[..., 1] * roughness)
        bsdf["metallic"] = bitmap(finish[..., 2] * metallic)
    if material.normalTexture is not None:
        bumps = texels(material.normalTexture) * [1, -1, 1] + [0, 1, 0]
        bsdf = {"type": "normalmap", "normalmap": bitmap(bumps), "bsdf": bsdf}
    return bsdf


def shape_bsdf(item: Json) -> Json:
    color, metallic, roughness = finish_of(item)
    if item.get("material", {}).get("specular") == 0:
        return {"type": "diffuse", "reflectance": rgb(color)}
    return {
        "type": "principled",
        "base_color": rgb(color),
        "metallic": metallic,
        "roughness": roughness,
    }


def make_mesh(source: Any, bsdf: Any, smooth: bool, emissive: Any = None) -> Any:
    properties = mi.Properties()
    properties["bsdf"] = bsdf
    if emissive:
        properties["emitter"] = mi.load_dict({"type": "area", "radiance": rgb(emissive)})
    properties["face_normals"] = not smooth
    fields = {"faces": np.uint32(source.faces), "positions": np.float32(source.vertices)}
    if smooth:
        fields["normals"] = np.float32(source.vertex_normals)
    if (uv := getattr(source.visual, "uv", None)) is not None:
        fields["texcoords"] = np.float32(uv * [1, -1] + [0, 1])
    mesh = mi.Mesh(properties)
    mesh.from_fields(**fields)
    return mesh


def meshes(stage: Stage) -> Iterator[Any]:
    def two_sided(bsdf: Json) -> Any:
        return mi.load_dict({"type": "twosided", "bsdf": bsdf})

    for item in stage.objects:
        world = stage.world(item["name"]) * [*item.get("scale", (1, 1, 1)), 1]
        if "model" not in item:
            emissive = item.get("material", {}).get("emissive")
            shape = shape_of(item).apply_transform(world)
            yield make_mesh(shape, two_sided(shape_bsdf(item)), "mesh" not in item, emissive)
            continue
        model = trimesh.load_scene(item["model"], process=False)
        bsdfs: dict[int, Any] = {}
        for node in model.graph.nodes_geometry:
            local, name = model.graph[node]
            part = model.geometry[name]
            material = part.visual.material
            if id(material) not in bsdfs:
                bsdfs[id(material)] = two_sided(model_bsdf(material))
            placed = part.copy(include_cache=True).apply_transform(world @ STAND_UP @ local)
            yield make_mesh(placed, bsdfs[id(material)], smooth=True)


def emitter(light: Json, world: Any) -> Json:
    power = rgb(light.get("color", (1, 1, 1)), light.get("intensity", 1))
    cone = cone_of(light)
    if cone is None:
        return {"type": "directional", "to_world": world, "irradiance": power}
    if cone == 180:
        return {"type": "point", "to_world": world, "intensity": power}
    edge = {"cutoff_angle": cone * 1.005, "beam_width": cone * 0.995}
    return {"type": "spot", "to_world": world, "intensity": power, **edge}


class MitsubaTracer:
    def __init__(self, workload: Workload, size: tuple[int, int]) -> None:
        mi.set_variant("llvm_ad_rgb")
        stage = Stage(workload)
        matrix = mi.ScalarTransform4f
        scene = {
            "type": "scene",
            "integrator": {"type": "path", "max_depth": MAX_BOUNCES + 2},
            "sensor": {
                "type": "perspective",
                "fov": stage.camera["fov_y_deg"],
                "fov_axis": "y",
                "to_world": matrix(stage.world(stage.camera["name"]) @ np.diag([-1, -1, 1, 1])),
                "film": {
                    "type": "hdrfilm",
                    "width": size[0],
                    "height": size[1],
                    "rfilter": {"type": "box"},
                },
                "sampler": {"type": "multijitter"},
            },
        }
        scene |= {f"mesh{i}": mesh for i, mesh in enumerate(meshes(stage))}
        for i, light in enumerate(stage.lights):
            scene[f"light{i}"] = emitter(light, matrix(stage.world(light["name"])))
        if stage.environment:
            turn = matrix().rotate([0, 0, 1], 90) @ matrix(STAND_UP)
            scene["sky"] = {"type": "envmap", "filename": stage.environment, "to_world": turn}
        self._scene = mi.load_dict(scene)

    def render(self, samples: int, seed: int) -> Radiance:
        passes = -(-samples // SAMPLES_A_PASS)
        images = [
            np.array(mi.render(self._scene, spp=samples // passes, seed=1000 * seed + i))
            for i in range(passes)
        ]
        return np.asarray(np.mean(images, axis=0), np.float32)

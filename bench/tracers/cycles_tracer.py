"""Blender's Cycles, on the CPU."""

import math
import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from peers.stage import LOOK_BACK, Stage, cone_of, finish_of, shape_of
from tracers import MAX_BOUNCES, Radiance
from workload import Json, Workload


def place(data: Any, world: Any) -> Any:
    thing = bpy.data.objects.new("thing", data)
    thing.matrix_world = Matrix(world.tolist())
    bpy.context.scene.collection.objects.link(thing)
    return thing


def shape_material(item: Json) -> Any:
    color, metallic, roughness = finish_of(item)
    given = item.get("material", {})
    material = bpy.data.materials.new("material")
    nodes, links = material.node_tree.nodes, material.node_tree.links
    inputs = nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = color
    inputs["Metallic"].default_value = metallic
    inputs["Roughness"].default_value = roughness
    inputs["Specular IOR Level"].default_value = given.get("specular", 1) / 2
    if "emissive" in given:
        inputs["Emission Color"].default_value = [*given["emissive"], 1]
        # From the front only.
        front = nodes.new("ShaderNodeInvert")
        links.new(nodes.new("ShaderNodeNewGeometry").outputs["Backfacing"], front.inputs["Color"])
        links.new(front.outputs[0], inputs["Emission Strength"])
        material.cycles.emission_sampling = "FRONT"
    elif given.get("specular") == 0:
        diffuse = nodes.new("ShaderNodeBsdfDiffuse")
        diffuse.inputs["Color"].default_value = color
        links.new(diffuse.outputs[0], nodes["Material Output"].inputs["Surface"])
    return material


def add_object(item: Json, world: Any) -> None:
    if "model" in item:
        parent = place(None, world)
        bpy.ops.import_scene.gltf(filepath=item["model"])
        for part in bpy.context.selected_objects:
            part.parent = part.parent or parent
        return
    shape = shape_of(item)
    mesh = bpy.data.meshes.new("mesh")
    mesh.from_pydata(shape.vertices.tolist(), [], shape.faces.tolist(), shade_flat="mesh" in item)
    mesh.materials.append(shape_material(item))
    place(mesh, world)


def add_light(given: Json, world: Any) -> None:
    cone = cone_of(given)
    light = bpy.data.lights.new(
        "light", "SUN" if cone is None else "POINT" if cone == 180 else "SPOT"
    )
    light.color = given.get("color", (1, 1, 1))
    light.energy = given.get("intensity", 1) * (1 if cone is None else 4 * math.pi)
    light.shadow_soft_size = 0
    if cone is None:
        light.angle = 0
    elif cone < 180:
        light.spot_size, light.spot_blend = 2 * math.radians(cone), 0.01
    place(light, world @ LOOK_BACK)


def add_world(path: str) -> None:
    world = bpy.context.scene.world = bpy.data.worlds.new("world")
    texture = world.node_tree.nodes.new("ShaderNodeTexEnvironment")
    texture.image = bpy.data.images.load(path)
    world.node_tree.links.new(texture.outputs[0], world.node_tree.nodes["Background"].inputs[0])


class CyclesTracer:
    def __init__(self, workload: Workload, size: tuple[int, int]) -> None:
        stage = Stage(workload)
        bpy.ops.wm.read_factory_settings(use_empty=True)
        for item in stage.objects:
            add_object(item, stage.world(item["name"]) * [*item.get("scale", (1, 1, 1)), 1])
        for light in stage.lights:
            add_light(light, stage.world(light["name"]))
        if stage.environment:
            add_world(stage.environment)
        camera = bpy.data.cameras.new("camera")
        camera.sensor_fit = "VERTICAL"
        camera.angle_y = math.radians(stage.camera["fov_y_deg"])

        scene = bpy.context.scene
        scene.camera = place(camera, stage.world(stage.camera["name"]) @ LOOK_BACK)
        scene.render.engine = "CYCLES"
        scene.render.use_persistent_data = True
        scene.render.resolution_x, scene.render.resolution_y = size
        scene.render.image_settings.file_format = "OPEN_EXR"
        cycles = scene.cycles
        cycles.use_denoising = cycles.use_adaptive_sampling = False
        cycles.sample_clamp_indirect = cycles.blur_glossy = 0
        cycles.pixel_filter_type = "BOX"
        cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = MAX_BOUNCES
        self._size = size

    def render(self, samples: int, seed: int) -> Radiance:
        scene = bpy.context.scene
        scene.cycles.samples, scene.cycles.seed = samples, seed
        with tempfile.TemporaryDirectory() as folder:
            scene.render.filepath = str(Path(folder, "frame.exr"))
            bpy.ops.render.render(write_still=True)
            image = bpy.data.images.load(scene.render.filepath)
            pixels = np.array(image.pixels[:], np.float32)
        return pixels.reshape(self._size[1], self._size[0], 4)[::-1, :, :3]

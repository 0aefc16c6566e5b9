"""From Drake's shapes and their properties to objects."""

import warnings
from pathlib import Path
from typing import Any

from pydrake import geometry

from .._mirror import Fields, stored
from .._urdf import has_own_colours

_HALF_SPACE_SIDE = 100  # As in RenderEngineVtk.
_MODELS = (".dae", ".glb", ".gltf", ".obj", ".ply", ".stl")


def _bytes_of(file: Any) -> bytes:
    contents: bytes = file.contents() if hasattr(file, "contents") else Path(file).read_bytes()
    return contents


def _path_of(source: geometry.MeshSource) -> str:
    if source.is_path():
        return str(Path(source.path()).absolute())
    mesh = source.in_memory()
    beside = {name: _bytes_of(file) for name, file in mesh.supporting_files.items()}
    return stored("mesh" + source.extension(), mesh.mesh_file.contents(), beside)


def _hull(shape: geometry.Convex) -> Fields:
    hull = shape.GetConvexHull()
    indices = []
    for face in map(hull.element, range(hull.num_faces())):
        for i in range(2, face.num_vertices()):
            indices += [face.vertex(0), face.vertex(i - 1), face.vertex(i)]
    positions = [hull.vertex(i).tolist() for i in range(hull.num_vertices())]
    return {"mesh": {"positions": positions, "indices": indices}}


def _geometry(shape: Any) -> Fields | None:
    match shape:
        case geometry.Box():
            return {"box": {"size": shape.size().tolist()}}
        case geometry.Sphere() if shape.radius() > 0:
            return {"sphere": {"radius": shape.radius()}}
        case geometry.Cylinder() | geometry.Capsule():
            kind = type(shape).__name__.lower()
            return {kind: {"radius": shape.radius(), "length": shape.length()}}
        case geometry.Ellipsoid():
            return {"ellipsoid": {"radii": [shape.a(), shape.b(), shape.c()]}}
        case geometry.HalfSpace():
            return {"plane": {"size": [_HALF_SPACE_SIDE] * 2}}
        case geometry.Convex():
            return _hull(shape)
        case geometry.Mesh() if shape.extension() in _MODELS:
            still = {"own_lights": False, "animation": ""}
            return {"model": _path_of(shape.source()), "scale": shape.scale3().tolist(), **still}
        case geometry.Mesh():
            warnings.warn(
                f"{shape.source().description()!r} is not drawn: its format is not known",
                stacklevel=1,
            )
    return None


def object_of(
    shape: Any, properties: geometry.PerceptionProperties, default_diffuse: list[float]
) -> Fields | None:
    """None for what no camera sees."""
    fields = _geometry(shape)
    if fields is None or ("model" in fields and has_own_colours(Path(fields["model"]))):
        return fields

    def phong(name: str) -> Any:
        return (
            properties.GetProperty("phong", name) if properties.HasProperty("phong", name) else None
        )

    diffuse, texture = phong("diffuse"), phong("diffuse_map")
    if diffuse is None and not texture and "model" in fields:
        texture = Path(fields["model"]).with_suffix(".png")
    material: Fields = {"base_color": default_diffuse}
    if texture and Path(texture).is_file():
        material = {"base_color_texture": str(Path(texture).absolute())}
        if (scale := phong("diffuse_scale")) is not None:
            material["uv_scale"] = list(map(float, scale))
    if diffuse is not None:
        material["base_color"] = list(map(float, getattr(diffuse, "rgba", diffuse)))
    return fields | {"material": material}

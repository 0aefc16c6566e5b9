"""An MjModel's meshes, height fields and textures as files, which the server imports once."""

import io
from typing import Any

import mujoco
import numpy as np
import numpy.typing as npt
from PIL import Image

from .._mirror import stored

type Array = npt.NDArray[Any]

# For each face of an OpenGL cube map, the directions of its middle, its right and its bottom.
CUBE = np.array(
    [
        [[1, 0, 0], [0, 0, -1], [0, -1, 0]],
        [[-1, 0, 0], [0, 0, 1], [0, -1, 0]],
        [[0, 1, 0], [1, 0, 0], [0, 0, 1]],
        [[0, -1, 0], [1, 0, 0], [0, 0, -1]],
        [[0, 0, 1], [1, 0, 0], [0, -1, 0]],
        [[0, 0, -1], [-1, 0, 0], [0, -1, 0]],
    ]
)


def rows(model: mujoco.MjModel, table: str, counted: str, index: int) -> Array:
    """Those of `table` that belong to one thing, by the arrays `counted`adr and `counted`num."""
    start = getattr(model, counted + "adr")[index]
    return np.asarray(getattr(model, table)[start : start + getattr(model, counted + "num")[index]])


def _ply(positions: Array, normals: Array, uvs: Array | None) -> str:
    """Of a triangle for each three rows."""
    columns = [positions, normals] if uvs is None else [positions, normals, uvs * [1, -1] + [0, 1]]
    vertices = np.hstack(columns).astype("<f4")
    faces = np.zeros(len(vertices) // 3, [("count", "u1"), ("corners", "<u4", 3)])
    faces["count"], faces["corners"] = 3, np.arange(len(vertices)).reshape(-1, 3)
    names = ("x", "y", "z", "nx", "ny", "nz", "s", "t")[: vertices.shape[1]]
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(vertices)}\n"
        + "".join(f"property float {name}\n" for name in names)
        + f"element face {len(faces)}\nproperty list uchar uint vertex_indices\nend_header\n"
    )
    return stored("mesh.ply", header.encode() + vertices.tobytes() + faces.tobytes())


def _face_normals(corners: Array) -> Array:
    normals: Array = np.cross(corners[1::3] - corners[::3], corners[2::3] - corners[::3])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-30
    return normals.repeat(3, axis=0)


def projected(positions: Array, repeats: Array) -> Array:
    """MuJoCo's texture coordinates for what has none: along z, with `repeats` in two units."""
    return np.asarray(positions[:, :2] * repeats * [0.5, -0.5] - 0.5)


def mesh_file(model: mujoco.MjModel, index: int, repeats: Array | None) -> str:
    def corners(kind: str, faces: str) -> Array:
        table = rows(model, f"mesh_{kind}", f"mesh_{kind}", index)
        return np.asarray(table[rows(model, faces, "mesh_face", index).ravel()])

    positions, normals = corners("vert", "mesh_face"), corners("normal", "mesh_facenormal")
    flat = _face_normals(positions)
    normals = np.where((normals * flat).sum(axis=1, keepdims=True) < 0.8, flat, normals)  # Creases.
    if model.mesh_texcoordadr[index] >= 0:
        return _ply(positions, normals, corners("texcoord", "mesh_facetexcoord"))
    return _ply(positions, normals, None if repeats is None else projected(positions, repeats))


def height_field_file(model: mujoco.MjModel, index: int, repeats: Array | None) -> str:
    field = model.hfield(index)
    count_y, count_x = int(field.nrow[0]), int(field.ncol[0])
    x, y = np.meshgrid(np.linspace(-1, 1, count_x), np.linspace(-1, 1, count_y))
    top = np.stack([x, y, field.data.reshape(x.shape)], axis=-1) * field.size[:3]
    # A ring of points at the base's depth gives the sides.
    grid = np.pad(top, ((1, 1), (1, 1), (0, 0)), "edge")
    grid[[0, -1], :, 2] = grid[:, [0, -1], 2] = -field.size[3]
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    base = grid[[0, -1, 0, 0, -1, -1], [0, -1, -1, 0, 0, -1]]
    positions = np.vstack([np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3), base])
    return _ply(
        positions,
        _face_normals(positions),
        None if repeats is None else projected(positions, repeats),
    )


def texels(model: mujoco.MjModel, index: int) -> Array:
    """A cube's faces lie one above the other."""
    shape = model.tex_height[index], model.tex_width[index], model.tex_nchannel[index]
    image = model.tex_data[model.tex_adr[index] :][: np.prod(shape)].reshape(shape)
    if model.tex_type[index] != int(mujoco.mjtTexture.mjTEXTURE_2D) and shape[0] == shape[1]:
        image = np.tile(image, (6, 1, 1))
    return np.asarray(image if shape[2] > 1 else np.repeat(image, 3, axis=2))


def image_file(image: Array) -> str:
    encoded = io.BytesIO()
    Image.fromarray(image).save(encoded, "png", compress_level=1)
    return stored("texture.png", encoded.getvalue())


def sky_file(model: mujoco.MjModel, index: int) -> str:
    """The sky box by latitude and longitude."""
    image = texels(model, index)
    side = image.shape[1]
    height = min(2 * side, 512)
    down, around = (np.mgrid[:height, : 2 * height] + 0.5) * np.pi / height
    x, y, z = -np.sin(down) * np.cos(around), np.sin(down) * np.sin(around), np.cos(down)
    direction = np.stack([x, z, -y], axis=-1)
    face = (direction @ CUBE[:, 0].T).argmax(axis=-1)
    middle, right, bottom = np.einsum("hwij,hwj->ihw", CUBE[face], direction)
    column, row = np.clip((np.array([right, bottom]) / middle + 1) * side / 2, 0, side - 1).astype(
        int
    )
    return image_file(image[face * side + row, column, :3])

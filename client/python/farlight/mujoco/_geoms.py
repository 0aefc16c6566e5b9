"""From the geoms of an MjvScene to objects."""

import functools
from typing import Any

import mujoco
import numpy as np
from mujoco import mjtGeom, mjtTextureRole

from .._decoding import linear_from_srgb
from .._mirror import Fields
from . import _assets
from ._assets import Array

_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]])
_BOX, _FLEX, _SKIN = map(int, (mjtGeom.mjGEOM_BOX, mjtGeom.mjGEOM_FLEX, mjtGeom.mjGEOM_SKIN))
_MAPS = {
    "normal_texture": mjtTextureRole.mjTEXROLE_NORMAL,
    "emissive_texture": mjtTextureRole.mjTEXROLE_EMISSIVE,
    "occlusion_texture": mjtTextureRole.mjTEXROLE_OCCLUSION,
    "metallic_roughness_texture": mjtTextureRole.mjTEXROLE_ORM,
}


def _mesh(positions: Array, uvs: Array | None = None, **more: Any) -> Fields:
    return {
        "mesh": {"positions": positions.tolist(), **more}
        | ({} if uvs is None else {"uvs": uvs.tolist()})
    }


class Geoms:
    """It reads each mesh and texture of the model once."""

    def __init__(self, model: mujoco.MjModel, scene: mujoco.MjvScene) -> None:
        self._model = model
        self._scene = scene
        self._file = functools.cache(
            lambda make, index, repeats: make(
                model, index, None if repeats is None else np.array(repeats)
            )
        )
        self._texture = functools.cache(self._texture_file)

    def _texture_file(self, index: int, whole: bool = True) -> str:
        image = _assets.texels(self._model, index)
        return _assets.image_file(image if whole else image[: image.shape[1]])

    def vertices(self, geom: mujoco.MjvGeom) -> dict[str, Array] | None:
        """Of a skin or flex, in the world."""
        scene, index, kind = self._scene, geom.objid, geom.type
        if kind == _SKIN:
            start, count = scene.skinvertadr[index], scene.skinvertnum[index]
            tables = {"positions": scene.skinvert, "normals": scene.skinnormal}
        elif kind == _FLEX and scene.flexfaceused[index]:
            start, count = 3 * scene.flexfaceadr[index], 3 * scene.flexfaceused[index]
            tables = {"positions": scene.flexface, "normals": scene.flexnormal}
        else:
            return None
        return {key: np.reshape(table, (-1, 3))[start:][:count] for key, table in tables.items()}

    def _shape(self, geom: mujoco.MjvGeom, flat_texture: bool, cube_texture: bool) -> Fields | None:
        model, size = self._model, geom.size.astype(float)
        repeats = None
        if flat_texture:
            spans = np.where((size[:2] > 0) & (not geom.texuniform), size[:2], 1)
            repeats = geom.texrepeat / spans
        key = None if repeats is None else tuple(repeats)
        match mjtGeom(geom.type):
            case mjtGeom.mjGEOM_PLANE:
                half = np.where(
                    size[:2] > 0, size[:2], 1.05 * model.vis.map.zfar * model.stat.extent
                )
                if repeats is None:
                    return {"plane": {"size": (2 * half).tolist()}}
                corners = np.pad(_SQUARE * half, ((0, 0), (0, 1)))
                # A finite plane's texture starts at its corner.
                start = np.where(size[:2] > 0, half * repeats / 2 + 0.5, 0)
                return _mesh(corners, _assets.projected(corners, repeats) + start)
            case mjtGeom.mjGEOM_BOX if flat_texture or cube_texture:
                middle, right, bottom = _assets.CUBE.transpose(1, 0, 2)[:, :, None]
                u, v = _SQUARE[::-1].T[:, :, None]
                corners = ((middle + u * right + v * bottom) * size).reshape(-1, 3)
                faces = (_SQUARE[::-1] * 0.998 + 1) / 2 + np.arange(6)[:, None, None] * [0, 1]
                return _mesh(
                    corners,
                    faces.reshape(-1, 2) / [1, 6]
                    if repeats is None
                    else _assets.projected(corners, repeats),
                )
            case mjtGeom.mjGEOM_BOX if size.all():
                return {"box": {"size": (2 * size).tolist()}}
            case mjtGeom.mjGEOM_SPHERE | mjtGeom.mjGEOM_ELLIPSOID if size.all():
                return {"ellipsoid": {"radii": size.tolist()}}
            case mjtGeom.mjGEOM_CYLINDER if size.all():
                return {"cylinder": {"radius": size[0], "length": 2 * size[2]}}
            case mjtGeom.mjGEOM_CAPSULE if size[0]:
                return {"capsule": {"radius": size[0], "length": 2 * size[2]}}
            case mjtGeom.mjGEOM_MESH | mjtGeom.mjGEOM_SDF:
                # Odd numbers are the convex hulls.
                return {"model": self._file(_assets.mesh_file, geom.dataid // 2, key)}
            case mjtGeom.mjGEOM_HFIELD:
                return {"model": self._file(_assets.height_field_file, geom.dataid, key)}
        return self._deforming(geom)

    def _deforming(self, geom: mujoco.MjvGeom) -> Fields | None:
        if (vertices := self.vertices(geom)) is None:
            return None
        positions, index = vertices["positions"], geom.objid
        more = {"normals": vertices["normals"].tolist()}
        if geom.type == _FLEX:
            uvs = np.reshape(self._scene.flextexcoord, (-1, 2))[
                3 * self._scene.flexfaceadr[index] :
            ]
        else:
            uvs = self._model.skin_texcoord[self._model.skin_texcoordadr[index] :]
            more["indices"] = _assets.rows(self._model, "skin_face", "skin_face", index).tolist()
        return _mesh(positions, uvs[: len(positions)] if geom.texcoord else None, **more)

    def _material(self, geom: mujoco.MjvGeom) -> Fields:
        color = linear_from_srgb(np.clip(geom.rgba[:3].astype(float), 0, 1))
        material: Fields = {
            "base_color": [*color.tolist(), float(np.clip(geom.rgba[3], 0, 1))],
            "emissive": (color * max(geom.emission, 0)).tolist(),
            "specular": float(np.clip(2 * geom.specular, 0, 1)),
            # The exponent is 128 times the shininess (Walter et al. 2007).
            "roughness": (2 / (128 * max(geom.shininess, 0) + 2)) ** 0.25,
        }
        if geom.matid < 0:
            return material
        for key, role in _MAPS.items():
            if (index := self._model.mat_texid[geom.matid, role]) >= 0:
                material[key] = self._texture(int(index))
        if "metallic_roughness_texture" in material:
            material |= {"metallic": 1, "roughness": 1}
        for key in ("metallic", "roughness"):
            if (value := getattr(self._model, f"mat_{key}")[geom.matid]) >= 0:
                material[key] = min(float(value), 1)
        return material

    def object_of(self, geom: mujoco.MjvGeom) -> Fields | None:
        """None for lines, arrows and labels."""
        textured = geom.texid >= 0
        cube = textured and self._model.tex_type[geom.texid] != int(mujoco.mjtTexture.mjTEXTURE_2D)
        fields = self._shape(geom, textured and not cube, cube)
        if fields is None:
            return None
        material = self._material(geom)
        if textured:
            material["base_color_texture"] = self._texture(
                geom.texid, not cube or geom.type == _BOX
            )
        return fields | {
            "material": material,
            "cast_shadows": geom.category != int(mujoco.mjtCatBit.mjCAT_DECOR),
        }

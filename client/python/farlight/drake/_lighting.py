"""From RenderEngineVtkParams to lights, an environment and settings."""

import math
from pathlib import Path

from pydrake import geometry

from .._errors import InvalidInputError
from .._mirror import Fields, stored

_DEGREES = range(0, 91, 5)
_COSINES = " ".join(f"{math.cos(math.radians(angle)):.5f}" for angle in _DEGREES)
# VTK's spots fall off with the cosine from their axis.
_COSINE_PROFILE = f"""IESNA:LM-63-2002
TILT=NONE
1 -1 1 {len(_DEGREES)} 1 1 2 0 0 0
1 1 0
{" ".join(map(str, _DEGREES))}
0
{_COSINES}
"""


def _light(light: geometry.LightParameter, pbr: bool, shadows: bool) -> Fields:
    if light.type not in ("directional", "point", "spot") or light.frame not in ("camera", "world"):
        raise InvalidInputError(f"there is no {light.type!r} light in a {light.frame!r} frame")
    fields: Fields = {
        # In Phong's model a light of 1 makes a white surface white.
        "intensity": light.intensity * (1 if pbr else math.pi),
        "color": list(light.color.rgba[:3]),
        "cast_shadows": shadows,
        "pose": {"position": light.position.tolist()},
    }
    kind = "point" if light.type == "spot" and light.cone_angle >= 90 else light.type
    fields[kind] = {"cone_deg": light.cone_angle} if kind == "spot" else {}
    if kind != "point":
        fields["pose"]["direction"] = light.direction.tolist()
    if kind != "directional":
        fields["attenuation"] = light.attenuation_values.tolist()
    if kind == "spot":
        fields["profile"] = stored("cosine.ies", _COSINE_PROFILE.encode())
    if light.frame == "camera":
        fields["parent"] = "camera"
    return fields


def lights_of(params: geometry.RenderEngineVtkParams, pbr: bool) -> dict[str, Fields]:
    given = params.lights or ([] if params.environment_map else [geometry.LightParameter()])
    lit = [
        light
        for light in given
        if light.intensity > 0 and (light.type != "spot" or light.cone_angle > 0)
    ]
    # With no light at all, the server would bring its headlamp.
    dark: Fields = {"ambient": {}, "intensity": 0}
    return {f"light {i}": _light(each, pbr, params.cast_shadows) for i, each in enumerate(lit)} or {
        "dark": dark
    }


def scene_of(params: geometry.RenderEngineVtkParams, pbr: bool) -> Fields:
    exposure = 1 if params.exposure is None else params.exposure
    curve = "none" if params.exposure is None else "filmic"
    scene: Fields = {
        "settings": {
            "shading": "pbr" if pbr else "phong",
            # Phong's model gives display values, which VTK takes to have a gamma of 2.2.
            "tone_map": curve if pbr else "direct",
            "exposure": exposure if pbr else exposure ** (1 / 2.2),
            "background": params.default_clear_color.tolist(),
            "ambient_occlusion": params.ssao is not None,
        }
    }
    sky = params.environment_map
    if sky is not None and isinstance(sky.texture, geometry.EquirectangularMap):
        scene["environment"] = {
            "map": str(Path(sky.texture.path).absolute()),
            "layout": "lat_long",
            "skybox": sky.skybox,
            "cast_shadows": params.cast_shadows,
        }
    return scene

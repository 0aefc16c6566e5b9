"""glTF's material extensions, against the formulas of their specifications and against physics."""

import numpy as np
import pytest

from gltf import FRONT, Gltf

BLACK = [0, 0, 0, 1]
V = np.array([0, 0, 1.0])


@pytest.fixture
def radiance(client, tmp_path, engine):
    """Of a card under one lux from `light` in its own frame, or else in a white furnace."""

    def measure(gltf, light=None, view=V, pixel=(8, 8), samples=1024):
        def world(v):
            return np.array([v[0], -v[2], v[1]])

        pose = {"position": 5 * world(view), "look_at": [0, 0, 0]}
        camera = {"name": "main", "width": 17, "height": 17, "orthographic": {"height": 0.5}}
        scene = {
            "objects": [{"name": "card", "model": gltf.save(tmp_path)}],
            "cameras": [camera | {"pose": pose}],
            "settings": {"engine": engine, "samples": samples},
        }
        if light is None:
            scene["environment"] = {"color": [1, 1, 1]}
        else:
            scene["lights"] = [
                {"name": "sun", "directional": {}, "pose": {"direction": -world(light)}}
            ]
        image = client.render(scene, outputs=["radiance"])["main"].radiance
        return image[pixel[0] - 1 : pixel[0] + 2, pixel[1] - 1 : pixel[1] + 2].mean((0, 1))

    return measure


def toward(degrees, turn=0):
    tilt, turn = np.radians([degrees, turn])
    return np.array([np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)])


def ggx(light, f0, along, across=None):
    """Times the cosine, seen head on."""
    alpha = np.array([along, across or along, 1])
    h = (light + V) / np.linalg.norm(light + V)
    facets = 1 / (np.pi * alpha.prod() * np.sum((h / alpha) ** 2) ** 2)
    visibility = 0.5 / (light[2] + np.linalg.norm(light * alpha))
    return facets * visibility * (f0 + (1 - f0) * (1 - h @ V) ** 5) * light[2]


@pytest.mark.parametrize(
    ("extension", "fields", "f0"),
    [
        ("ior", {"ior": 2}, 1 / 9),
        ("specular", {"specularColorFactor": [2, 1, 0]}, np.array([0.08, 0.04, 0])),
        (
            "pbrSpecularGlossiness",
            {"diffuseFactor": BLACK, "specularFactor": [0.9, 0.5, 0.1], "glossinessFactor": 0.5},
            np.array([0.9, 0.5, 0.1]),
        ),
    ],
)
def test_a_non_metal_reflects_as_its_extension_says(radiance, extension, fields, f0):
    gltf = Gltf(baseColorFactor=BLACK, roughnessFactor=0.5).extend(extension, **fields)
    expected = ggx(toward(30), f0, 0.25) * np.ones(3)
    assert radiance(gltf, toward(30)) == pytest.approx(expected, rel=0.01, abs=1e-6)


def test_a_coat_has_its_own_roughness_and_follows_its_texture(radiance):
    gltf = Gltf(baseColorFactor=BLACK).extend("specular", specularFactor=0)
    half = gltf.texture([[[255, 0, 0], [0, 0, 0]]])
    gltf.extend(
        "clearcoat", clearcoatFactor=0.8, clearcoatRoughnessFactor=0.4, clearcoatTexture=half
    )
    expected = 0.8 * ggx(toward(20), 0.04, 0.16)
    assert radiance(gltf, toward(20), pixel=(8, 3)) == pytest.approx(expected, rel=0.01)
    assert radiance(gltf, toward(20), pixel=(8, 13)) == pytest.approx(0, abs=1e-6)


def test_sheen_is_the_lobe_of_its_fibres(radiance):
    gltf = Gltf(baseColorFactor=BLACK).extend("specular", specularFactor=0)
    gltf.extend("sheen", sheenColorFactor=[1, 0.5, 0], sheenRoughnessFactor=0.8)
    fibres = (2 + 1 / 0.64) * np.sin(np.radians(35)) ** (1 / 0.64) / (2 * np.pi)
    expected = fibres / 4 * toward(70)[2] * np.array([1, 0.5, 0])
    assert radiance(gltf, toward(70)) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("turn", [0, 30, 90])
def test_a_highlight_stretches_along_the_grain(radiance, turn):
    gltf = Gltf(baseColorFactor=BLACK, roughnessFactor=0.3)
    gltf.extend("anisotropy", anisotropyStrength=0.6, anisotropyRotation=np.radians(30))
    expected = ggx(toward(25, turn - 30), 0.04, 0.09 + 0.91 * 0.36, 0.09)
    assert radiance(gltf, toward(25, turn)) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("thickness", [0, 110, 250, 400])
def test_a_film_reflects_what_airy_s_sum_gives(radiance, thickness):
    nm = np.arange(380.0, 781)

    def bump(mean, below, above):
        return np.exp(-0.5 * ((nm - mean) / np.where(nm < mean, below, above)) ** 2)

    # The 1931 observer, as Wyman, Sloan and Shirley (2013) fit it.
    x = (
        1.056 * bump(599.8, 37.9, 31)
        + 0.362 * bump(442, 16, 26.7)
        - 0.065 * bump(501.1, 20.4, 26.2)
    )
    y = 0.821 * bump(568.8, 46.9, 40.5) + 0.286 * bump(530.9, 16.3, 31.1)
    z = 1.217 * bump(437, 11.8, 36) + 0.681 * bump(459, 26, 13.8)
    rgb = np.array(
        [[3.2406, -1.5372, -0.4986], [-0.9689, 1.8758, 0.0415], [0.0557, -0.204, 1.057]]
    ) @ [x, y, z]
    top, bottom = (1 - 1.8) / 2.8, (1.8 - 1.5) / 3.3 * np.exp(4j * np.pi * 1.8 * thickness / nm)
    expected = rgb @ abs((top + bottom) / (1 + top * bottom)) ** 2 / rgb.sum(1)

    gltf = Gltf(baseColorFactor=BLACK, roughnessFactor=0)
    gltf.extend(
        "iridescence",
        iridescenceFactor=1,
        iridescenceIor=1.8,
        iridescenceThicknessMaximum=thickness,
    )
    assert radiance(gltf) == pytest.approx(expected, abs=0.012)


@pytest.mark.parametrize("seed", range(6))
def test_layers_on_white_neither_lose_nor_gain_much(radiance, seed):
    random = np.random.default_rng(seed)
    gltf = Gltf(metallicFactor=seed % 2, roughnessFactor=random.uniform(0.2, 1))
    gltf.extend(
        "clearcoat", clearcoatFactor=random.random(), clearcoatRoughnessFactor=random.random()
    )
    gltf.extend(
        "sheen", sheenColorFactor=[random.random()] * 3, sheenRoughnessFactor=random.uniform(0.3, 1)
    )
    gltf.extend("ior", ior=random.uniform(1.2, 2))
    gltf.extend("anisotropy", anisotropyStrength=0.4 * random.random())
    assert radiance(gltf, view=toward(random.uniform(0, 70), 45)) == pytest.approx(1, abs=0.03)


def test_each_texture_keeps_its_own_transform(radiance):
    gltf = Gltf().extend("specular", specularFactor=0)
    ramp = gltf.texture([[[255, 255, 255], [255, 0, 0], [0, 255, 0], [255, 255, 0]]])

    def column(index):
        transform = {"scale": [0.01, 1], "offset": [index / 4 + 0.1, 0]}
        return ramp | {"extensions": {"KHR_texture_transform": transform}}

    gltf["materials"][0] |= {
        "emissiveFactor": [2, 2, 2],
        "emissiveTexture": column(2),
        "occlusionTexture": column(3),
    }
    gltf["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = column(1)
    assert radiance(gltf) == pytest.approx([1, 2, 0], abs=0.01)


def test_glass_is_clear_where_its_texture_says(client, tmp_path, engine):
    gltf = Gltf(baseColorFactor=[1, 0.5, 0, 1], roughnessFactor=0)
    gltf.extend(
        "transmission",
        transmissionFactor=1,
        transmissionTexture=gltf.texture([[[255, 0, 0], [0, 0, 0]]]),
    )
    lamp = {"name": "back", "box": {"size": [3, 0.1, 3]}, "pose": {"position": [0, 1, 0]}}
    scene = {
        "objects": [
            {"name": "m", "model": gltf.save(tmp_path)},
            lamp | {"material": {"unlit": True}},
        ],
        "cameras": [
            {"name": "main", "width": 8, "height": 8, "orthographic": {"height": 1}, "pose": FRONT}
        ],
        "environment": {"color": [0, 0, 0]},
        "settings": {"engine": engine, "samples": 1024},
    }
    image = client.render(scene, outputs=["radiance"])["main"].radiance
    assert image[2:6, 1:3].mean((0, 1)) == pytest.approx(
        np.array([1, 0.5, 0]) * 0.96 / 1.04, abs=0.01
    )
    assert image[2:6, 5:7].max() < 1e-4


def test_a_slab_shifts_and_absorbs_what_lies_behind(client, engine):
    glass = {"transmission": 1, "roughness": 0, "attenuation_color": [1, 0.5, 0.25]}
    slab = {
        "name": "slab",
        "box": {"size": [3, 0.5, 3]},
        "material": glass,
        "pose": {"rpy_deg": [0, 0, 45]},
    }
    wall = {"name": "wall", "box": {"size": [9, 0.1, 9]}, "pose": {"position": [0, 3, 0]}}
    strip = {"name": "strip", "box": {"size": [0.1, 0.1, 9]}, "pose": {"position": [0, 2.99, 0]}}
    scene = {
        "objects": [
            slab,
            wall | {"material": {"unlit": True, "base_color": [0, 0, 0]}},
            strip | {"material": {"unlit": True}},
        ],
        "cameras": [
            {
                "name": "main",
                "width": 400,
                "height": 100,
                "orthographic": {"height": 1},
                "pose": FRONT,
            }
        ],
        "environment": {"color": [0, 0, 0]},
        "settings": {"engine": engine, "samples": 64},
    }
    row = client.render(scene, outputs=["radiance"])["main"].radiance[40:60].mean(0)
    inside = np.arcsin(np.sin(np.pi / 4) / 1.5)
    path = 0.5 / np.cos(inside)
    lit = np.nonzero(row[:, 0] > 0.4)[0]
    assert (lit.mean() - 199.5) / 100 == pytest.approx(path * np.sin(np.pi / 4 - inside), abs=0.01)
    assert row[int(lit.mean())] == pytest.approx(
        0.95**2 * np.array([1, 0.5, 0.25]) ** path, rel=0.03
    )

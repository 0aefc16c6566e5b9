"""Objects set into photographs."""

import numpy as np
import pytest
from PIL import Image

import farlight
from conftest import run
from floor import MATTE, radiance
from test_probes import save, sunny

SIZE = (96, 72)
VIEW = {"name": "main", "pose": {"position": [0.5, -3, 1.6], "look_at": [0, 0, 0.2]}}
LOCAL = [
    {"name": "floor", "plane": {"size": [3, 3]}},
    {"name": "post", "box": {"size": [0.25, 0.25, 1]}, "pose": {"position": [0.75, -0.7, 0.5]}},
]
NEW = [
    {
        "name": "mirror",
        "sphere": {"radius": 0.4},
        "pose": {"position": [-0.6, 0, 0.4]},
        "material": {"metallic": 1, "roughness": 0},
    },
    {
        "name": "crate",
        "box": {"size": [0.6, 0.6, 0.6]},
        "pose": {"position": [0.5, 0.3, 0.3]},
        "material": {"base_color": [0.8, 0.2, 0.1]},
    },
]
CATCHERS = [thing | {"shadow_catcher": True} for thing in LOCAL]


@pytest.fixture
def staged(tmp_path, engine):
    def stage(objects, **camera):
        return {
            "objects": objects,
            "cameras": [VIEW | {"width": SIZE[0], "height": SIZE[1]} | camera],
            "environment": {"map": tmp_path / "sky.exr"},
            "settings": {"engine": engine, "exposure": 0.15},
        }

    save(tmp_path / "sky.exr", sunny())
    return stage


def photograph(path, size=SIZE):
    pixels = np.random.default_rng(1).integers(0, 256, (size[1], size[0], 3), np.uint8)
    Image.fromarray(pixels).save(path)
    return pixels


@pytest.mark.parametrize("objects", [[], CATCHERS], ids=["nothing", "catchers"])
def test_with_no_new_objects_the_picture_is_the_plate(client, tmp_path, staged, objects):
    pixels = photograph(tmp_path / "plate.png")
    assert (
        client.render(staged(objects, plate=tmp_path / "plate.png"))["main"].color == pixels
    ).all()
    light = np.float32(pixels / 7)
    assert (
        radiance(client, staged(objects, plate=save(tmp_path / "plate.exr", light))) == light
    ).all()


@pytest.mark.parametrize(
    "lens",
    [
        {},
        {"orthographic": {"height": 3}},
        {"fov_y_deg": 70, "distortion": {"fisheye": [0, 0, 0, 0]}},
    ],
    ids=["pinhole", "orthographic", "fisheye"],
)
@pytest.mark.parametrize(
    ("engine", "quality"), [("raster", "standard"), ("raster", "high"), ("path", "standard")]
)
def test_a_composite_matches_the_whole_scene(client, tmp_path, staged, lens, engine, quality):
    if (engine, quality) == ("raster", "standard"):
        lens = lens | {"width": 288, "height": 216}  # As many samples as `high` has.
    ramp = np.dstack([*np.meshgrid([0.2, 0.7, 0.3], [0.6, 0.2, 0.5]), np.full((3, 3), 0.3)])
    paints = [
        {"base_color_texture": save(tmp_path / "ramp.exr", ramp)},
        {"base_color": [0.2, 0.3, 0.6]},
    ]
    real = [thing | {"material": MATTE | paint} for thing, paint in zip(LOCAL, paints, strict=True)]
    settings = {"samples": 512, "quality": quality}
    plate = radiance(client, staged(real, **lens), **settings)
    whole = radiance(client, staged(real + NEW, **lens), **settings)
    made = radiance(
        client,
        staged(CATCHERS + NEW, plate=save(tmp_path / "plate.exr", plate), **lens),
        **settings,
    )
    # Or the sun's glint on the ball's rim would outweigh all else.
    plate, whole, made = (np.minimum(image, 10) for image in (plate, whole, made))
    changed = (np.abs(whole - plate) > 0.1 * plate).any(-1)
    assert changed.mean() > 0.05
    assert np.abs(made - whole).mean() < 0.03 * whole.mean()
    assert made[changed].mean(0) == pytest.approx(whole[changed].mean(0), rel=0.03)


def test_rgba_over_a_plate_is_the_composite(client, tmp_path, staged):
    Image.new("RGB", SIZE, (160, 160, 160)).save(tmp_path / "grey.png")
    scene = staged([*CATCHERS, NEW[1] | {"material": MATTE}], plate=tmp_path / "grey.png")
    scene |= {
        "environment": {"color": [1, 1, 1]},
        "lights": [
            {"name": "sun", "directional": {}, "intensity": 15, "pose": {"direction": [-1, -1, -1]}}
        ],
    }
    frame = client.render(scene, outputs=["color", "rgba.png", "instance"])["main"]
    alpha = frame.rgba[..., 3:] / 255
    over = ((frame.rgba[..., :3] / 255) ** 2.2 * alpha + (160 / 255) ** 2.2 * (1 - alpha)) ** (
        1 / 2.2
    )
    assert np.abs(255 * over - frame.color).mean() < 1
    on = {name: frame.instance == number for number, name in frame.names.items()}
    assert np.median(alpha[on["crate"]]) == 1
    assert np.median(alpha[on["post"]]) < 0.1
    assert (alpha[on["floor"]] > 0.6).sum() > 50
    assert np.median(alpha[frame.instance == 0]) == 0


def test_rgba_leaves_out_the_sky_and_changes_no_other_output(client, staged):
    alone = client.render(staged(NEW))["main"].color
    frame = client.render(staged(NEW), outputs=["color", "rgba.tiff", "depth"])["main"]
    assert (frame.color == alone).all()
    assert ((frame.rgba[..., 3] > 127) == frame.has_depth).mean() > 0.99


def test_without_a_plate_catchers_shade_the_backdrop(client, staged):
    empty, caught = (radiance(client, staged(objects)) for objects in ([], CATCHERS))
    np.testing.assert_allclose(caught, empty, atol=0.02)
    scene = staged(CATCHERS[:1] + NEW[1:]) | {"settings": {"background": [1, 1, 1]}}
    scene["environment"]["skybox"] = False
    frame = client.render(scene, outputs=["color", "instance"])["main"]
    floor = frame.color[frame.instance == max(frame.names)]
    assert np.median(floor) == 255
    assert (floor < 150).all(-1).sum() > 50


def test_a_first_plate_sets_the_size_and_is_recorded(client, tmp_path):
    pixels = photograph(tmp_path / "plate.png", (50, 20))
    with client.open(
        {"cameras": [VIEW | {"plate": tmp_path / "plate.png"}]}, record=tmp_path / "kept"
    ) as session:
        assert session.render(size=(10, 4))["main"].color.shape == (4, 10, 3)
        with pytest.raises(farlight.NotFoundError, match=r"cameras\[0\].plate 'absent.png'"):
            session.update(change={"cameras": [{"name": "main", "plate": "absent.png"}]})
    run("render", tmp_path / "kept/scene.json", "--out", tmp_path, check=True)
    assert (np.array(Image.open(tmp_path / "main/000000.color.png")) == pixels).all()

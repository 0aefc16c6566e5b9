"""The schemas, the lines that errors give, and HDR images."""

import json
import subprocess
import sys

import jsonschema
import numpy as np
import OpenEXR
import pytest

import farlight
from conftest import DEMO, ROOT, wall_scene


def schema(name):
    return json.loads((ROOT / "docs" / f"{name}.schema.json").read_text())


def test_the_published_schemas_follow_the_protos(tmp_path):
    subprocess.run([sys.executable, ROOT / "proto" / "schema.py", tmp_path], check=True)
    for name in ("scene", "step"):
        assert json.loads((tmp_path / f"{name}.schema.json").read_text()) == schema(name), (
            "./dev format"
        )
    jsonschema.validate(json.loads((DEMO / "scene.json").read_text()), schema("scene"))
    jsonschema.validate(
        json.loads((DEMO / "scene.steps.jsonl").read_text().splitlines()[0]), schema("step")
    )


@pytest.mark.parametrize(
    ("scene", "valid"),
    [
        ({"$schema": "scene.schema.json", "settings": {"tone_map": "ACES"}}, True),
        ({"objects": [{"name": "a", "material": {"base_color": [1, 1, 1, 1]}}]}, True),
        ({"objects": [{"name": "a", "pose": {"matrix": np.eye(4).tolist()}}]}, True),
        ({"objects": [{"name": "a", "pose": {"position": [1, 2]}}]}, False),
        ({"objects": [{"name": "a", "colour": 1}]}, False),
        ({"settings": {"tone_map": "acid"}}, False),
    ],
)
def test_the_schema_and_the_server_agree(client, scene, valid):
    assert jsonschema.Draft202012Validator(schema("scene")).is_valid(scene) == valid
    if valid:
        client.open(scene)
    else:
        with pytest.raises(farlight.InvalidInputError):
            client.open(scene)


TYPED = """// A scene.
{"objects": [
  {"name": "a", "box": {"size": [1, 1, 1]},},  /* "name": 3 */
  {"name": "b",
   "material": {
     "roughness": 0.5
   },
   "scale": [1,
             2,
             3]},
]}"""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.5", "5", r"line 6: objects\[1\].material.roughness: expected"),
        ("roughness", "ruffness", r"line 6: objects\[1\].material: unknown key 'ruffness'"),
        ("2,", '"2",', r"line 9: objects\[1\].scale\[1\]: expected a number"),
        ('"b"', '"a"', r"line 4: objects\[1\].name: 'a' is already"),
        ('"box": {"size": [1, 1, 1]}', '"model": "no.glb"', r"line 3: objects\[0\].model 'no.glb'"),
    ],
)
def test_an_error_gives_the_file_the_line_and_the_key(client, tmp_path, old, new, message):
    (tmp_path / "é.json").write_text(TYPED.replace(old, new).replace("\n", "\r\n"), "utf-8-sig")
    with pytest.raises(farlight.Error, match=f"^é.json: {message}"):
        client.open(tmp_path / "é.json")


@pytest.mark.parametrize(
    ("channels", "dtype"), [("RGB", np.float32), ("RGB", np.float16), ("Y", np.float32)]
)
def test_an_exr_keeps_its_range_as_a_sky_and_as_a_texture(
    client, tmp_path, engine, channels, dtype
):
    color = np.array([300, 100, 20] if channels == "RGB" else [70] * 3)
    pixels = np.full((8, 16, 3), color, dtype)
    path = tmp_path / "bright.EXR"
    OpenEXR.File({}, {channels: pixels if channels == "RGB" else pixels[..., 0].copy()}).write(
        str(path)
    )
    sky = {"cameras": [{"name": "main", "width": 8, "height": 8}], "environment": {"map": path}}
    lamp = wall_scene()
    lamp["objects"][0]["material"] = {
        "base_color": [0, 0, 0],
        "specular": 0,
        "emissive_texture": path,
    }
    for scene in (sky, lamp):
        frame = client.render(scene, outputs=["radiance"], settings={"engine": engine})["main"]
        np.testing.assert_allclose(frame.radiance[4, 4], color, rtol=0.005)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(farlight.InvalidInputError, match=r"bright.EXR': the EXR is damaged"):
        client.open(sky)


def test_a_point_cloud_shows_its_colours_with_no_gaps(client, tmp_path, engine):
    grid = np.stack(np.meshgrid(*[np.linspace(-1, 1, 120)] * 2), -1).reshape(-1, 2)
    header = f"ply\nformat ascii 1.0\nelement vertex {len(grid)}\n"
    header += "".join(f"property float {axis}\n" for axis in "xyz")
    header += "".join(f"property uchar {name}\n" for name in ("red", "green", "blue"))
    rows = "".join(f"{x} {y} 0 {200 if x > 0 else 40} 90 0\n" for x, y in grid)
    (tmp_path / "scan.ply").write_text(f"{header}end_header\n{rows}")
    scene = wall_scene()
    scene["objects"] = [
        {"name": "scan", "model": tmp_path / "scan.ply", "pose": {"position": [0, 0, 1.5]}}
    ]
    session = client.open(scene)
    color = session.render(settings={"engine": engine})["main"].color.astype(int)
    assert abs(color[:, :15] - [40, 90, 0]).max() <= 1
    assert abs(color[:, 17:] - [200, 90, 0]).max() <= 1
    assert [report.triangles for report in session.models.values()] == [4 * len(grid)]

"""OBJ, STL, PLY and DAE files, as their tools write them."""

import itertools
import json
import shutil
import struct

import numpy as np
import pytest
from PIL import Image

import farlight
from conftest import run

CORNERS = np.array(list(itertools.product((0.0, 1.0), repeat=3)))
QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
TRIANGLES = [t for a, b, c, d in QUADS for t in ((a, b, c), (a, c, d))]
BOX = CORNERS * [0.2, 0.4, 0.6]
COLORS = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 0]]], np.uint8)
QUAD = """v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1
mtllib my materials.mtl\nusemtl wet paint\nf 1/1 2/2 3/3 4/4\n"""


def words(numbers):
    return " ".join(map(str, np.ravel(numbers)))


def obj():
    lines = [f"v {words(v)}" for v in BOX] + [f"f {words(np.subtract(q, 8))}" for q in QUADS]
    return "\r\n".join(lines).replace(" 0.", " .").encode("utf-8-sig")


def binary_stl():
    facets = (struct.pack("<12fH", 0, 0, 0, *BOX[list(t)].ravel(), 0) for t in TRIANGLES)
    return b"solid box".ljust(80) + struct.pack("<I", 12) + b"".join(facets)


def text_stl():
    loops = ("".join(f"vertex {words(BOX[i])}\n" for i in t) for t in TRIANGLES)
    facets = (f"facet normal 0 0 0\nouter loop\n{loop}endloop\nendfacet\n" for loop in loops)
    return f"solid box\n{''.join(facets)}endsolid box\n".encode()


def ply(form="ascii"):
    header = f"""ply\nformat {form} 1.0\nelement vertex 8
property float x\nproperty float y\nproperty float z
element face 6\nproperty list uchar int vertex_indices\nend_header\n"""
    if form == "ascii":
        rows = [*BOX, *((4, *q) for q in QUADS)]
        return (header + "".join(f"{words(row)}\n" for row in rows)).encode()
    faces = b"".join(struct.pack("<B4i", 4, *q) for q in QUADS)
    return header.encode() + BOX.astype("<f4").tobytes() + faces


def dae(up="Z_UP"):
    points = CORNERS * [100, 200, 300]
    if up == "Y_UP":
        points = points[:, [0, 2, 1]] * [1, 1, -1]
    return f"""<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.001"/><up_axis>{up}</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="24">{words(points)}</float_array>
<technique_common><accessor source="#a" count="8" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="12"><input semantic="VERTEX" source="#v" offset="0"/><p>{words(TRIANGLES)}</p>
</triangles></mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node><scale>2 2 2</scale>
<instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>""".encode()


FILES = {
    "box.obj": obj(),
    "binary.STL": binary_stl(),
    "text.stl": text_stl(),
    "text.ply": ply(),
    "binary.ply": ply("binary_little_endian"),
    "z_up.DAE": dae(),
    "y_up.dae": dae("Y_UP"),
}


def scene_of(thing, position=(0, 0, 2), look_at=(0, 0, 0)):
    pose = {"position": position, "look_at": look_at}
    camera = {"name": "main", "width": 64, "height": 64, "fov_y_deg": 53.13, "pose": pose}
    return {"objects": [{"name": "thing", **thing}], "cameras": [camera]}


def albedo(client, model, **options):
    return client.render(scene_of({"model": str(model)}), outputs=["albedo"], **options)[
        "main"
    ].albedo


def painted_quad(folder, material):
    (folder / "quad.obj").write_text(QUAD)
    (folder / "my materials.mtl").write_text(f"newmtl wet paint\n{material}\n", "utf-8-sig")
    return folder / "quad.obj"


@pytest.mark.parametrize("name", FILES)
def test_a_box_in_any_format_is_the_built_in_box(client, engine, tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    box = {"box": {"size": [0.2, 0.4, 0.6]}, "pose": {"position": [0.1, 0.2, 0.3]}}
    options = {"outputs": ["depth", "normal"], "settings": {"engine": engine}}
    seen, expected = (
        client.render(scene_of(thing, (0.91, -0.63, 1.07), (0.1, 0.2, 0.3)), **options)["main"]
        for thing in ({"model": str(tmp_path / name)}, box)
    )
    assert np.isfinite(expected.depth).sum() > 400
    np.testing.assert_allclose(seen.depth, expected.depth, atol=1e-4)
    np.testing.assert_allclose(seen.normal, expected.normal, atol=0.01)


@pytest.mark.parametrize("name", [name for name in FILES if name != "box.obj"])
def test_a_file_that_is_cut_short_is_refused_by_name(client, tmp_path, name):
    whole = FILES[name]
    # A text file that has lost only its last name or line end still holds everything.
    longest = len(whole) - {"text.stl": 6, "text.ply": 2}.get(name, 1)
    for length in (0, longest, *np.random.default_rng(1).integers(1, longest, 12)):
        (tmp_path / name).write_bytes(whole[:length])
        with pytest.raises(farlight.InvalidInputError, match=name):
            albedo(client, tmp_path / name)


@pytest.mark.parametrize("form", ["ascii", "binary_little_endian", "binary_big_endian"])
def test_the_faces_of_a_ply_file_keep_their_colours(client, tmp_path, form):
    header = f"""ply\nformat {form} 1.0\nelement vertex 5
property float x\nproperty float y\nproperty float z\nelement face 2
property list uchar int vertex_indices
property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n"""
    points = [(-1, -1, 0), (0, -1, 0), (0, 1, 0), (-1, 1, 0), (1, 0, 0)]
    rows = [("3f", point) for point in points]
    rows += [("B4i3B", (4, 0, 1, 2, 3, 255, 0, 0)), ("B3i3B", (3, 1, 4, 2, 0, 188, 0))]
    order = ">" if "big" in form else "<"
    body = [
        f"{words(row)}\n".encode() if form == "ascii" else struct.pack(order + layout, *row)
        for layout, row in rows
    ]
    (tmp_path / "tiles.ply").write_bytes(header.encode() + b"".join(body))
    seen = albedo(client, tmp_path / "tiles.ply")
    white = seen[32, 16, 0]
    np.testing.assert_allclose(
        seen[[8, 56, 32], [16, 16, 40]] / white, [[1, 0, 0], [1, 0, 0], [0, 0.503, 0]], atol=0.002
    )


@pytest.mark.parametrize(
    ("saved", "written"),
    [
        ("my paint.png", "my paint.png \t"),
        ("Maps/Paint.TGA", ".\\maps\\paint.tga"),
        ("paint.webp", "-s 1 1 1 -clamp on paint.webp"),
        ("paint.png", "C:\\Users\\artist\\paint.png"),
    ],
)
def test_a_texture_is_found_and_stands_upright(client, engine, tmp_path, saved, written):
    (tmp_path / saved).parent.mkdir(exist_ok=True)
    Image.fromarray(COLORS.repeat(8, 0).repeat(8, 1)).save(tmp_path / saved, lossless=True)
    model = painted_quad(tmp_path, f"map_Kd {written}")
    seen = albedo(client, model, settings={"engine": engine})
    np.testing.assert_allclose(seen[16::32, 16::32], COLORS / 255, atol=0.01)


def test_the_command_line_finds_a_texture_in_another_letter_case(tmp_path):
    (tmp_path / "Maps").mkdir()
    Image.new("RGB", (2, 2), (0, 255, 0)).save(tmp_path / "Maps" / "Paint.PNG")
    painted_quad(tmp_path, "map_Kd maps/paint.png")
    (tmp_path / "scene.json").write_text(json.dumps(scene_of({"model": "quad.obj"})))
    result = run("render", "scene.json", "--out=out", "--outputs=albedo", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert np.load(tmp_path / "out/main/000000.albedo.npy")[32, 32] == pytest.approx([0, 1, 0])


@pytest.mark.parametrize("name", ["paint.tga", "paint.webp"])
def test_a_texture_that_is_cut_short_is_refused_by_name(client, tmp_path, name):
    noise = np.random.default_rng(2).integers(0, 256, (16, 16, 3), np.uint8)
    Image.fromarray(noise).save(tmp_path / name)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-40])
    with pytest.raises(farlight.InvalidInputError, match=f"{name}.*cut short"):
        albedo(client, painted_quad(tmp_path, f"map_Kd {name}"))


def test_a_recording_keeps_the_material_library_and_its_textures(client, tmp_path):
    source = tmp_path / "source"
    (source / "meshes").mkdir(parents=True)
    Image.fromarray(COLORS).save(source / "Paint.png")
    model = painted_quad(source / "meshes", "map_Kd ..\\paint.png")
    with client.open(scene_of({"model": str(model)}), record=tmp_path / "recording") as session:
        live = session.render()["main"].color
    shutil.rmtree(source)
    np.testing.assert_array_equal(
        client.render(tmp_path / "recording" / "scene.json")["main"].color, live
    )


def test_missing_side_files_are_warnings(client, tmp_path):
    model = painted_quad(tmp_path, "Kd 0.5 0.25 1\nmap_Kd gone.png")
    with pytest.warns(UserWarning, match="texture 'gone.png'"):
        assert albedo(client, model)[32, 32] == pytest.approx([0.5, 0.25, 1], abs=0.01)
    (tmp_path / "my materials.mtl").unlink()
    with pytest.warns(UserWarning, match="library 'my materials.mtl'"):
        assert albedo(client, model)[32, 32].min() > 0.5


def test_a_concave_face_keeps_its_notch(client, tmp_path):
    outline = [(1, 0), (0, 0), (0, 1), (-1, 1), (-1, -1), (1, -1)]
    (tmp_path / "l.obj").write_text("".join(f"v {x} {y} 0\n" for x, y in outline) + "f 1 2 3 4 5 6")
    covered = albedo(client, tmp_path / "l.obj")[..., 0] > 0
    assert not covered[:32, 32:].any()
    assert covered.sum() == 3 * 32 * 32


@pytest.mark.parametrize(
    ("options", "rows", "columns"),
    [
        ("-s 2 1 1", [0, 0, 1, 1], [0, 1, 0, 1]),
        ("-o 0 0.25", [1, 0, 0, 1], [0, 0, 1, 1]),
        ("-clamp on -blendu off -s 2 2", [0, 0, 0, 1], [0, 1, 1, 1]),
    ],
)
def test_a_map_follows_its_options(client, engine, tmp_path, options, rows, columns):
    Image.fromarray(COLORS.repeat(8, 0).repeat(8, 1)).save(tmp_path / "paint.png")
    model = painted_quad(tmp_path, f"map_Kd {options} paint.png")
    seen = albedo(client, model, settings={"engine": engine})
    np.testing.assert_allclose(seen[8::16, 8::16], COLORS[rows][:, columns] / 255, atol=0.01)


def test_a_bump_map_tilts_the_light_if_it_holds_normals(client, engine, tmp_path):
    def brightness(material):
        scene = scene_of({"model": str(painted_quad(tmp_path, material))})
        scene["lights"] = [{"name": "sun", "directional": {}, "pose": {"direction": [0, 0, -1]}}]
        options = {"outputs": ["radiance"], "settings": {"engine": engine, "samples": 4}}
        return client.render(scene, **options)["main"].radiance[24:40, 24:40].mean()

    Image.new("RGB", (2, 2), (204, 128, 230)).save(tmp_path / "normals.png")  # (0.6, 0, 0.8)
    Image.new("L", (2, 2), 200).save(tmp_path / "heights.png")
    flat = brightness("")
    assert brightness("map_Bump normals.png") / flat == pytest.approx(0.8, abs=0.02)
    halved = 0.8 / np.hypot(0.3, 0.8)
    assert brightness("bump -bm 0.5 normals.png") / flat == pytest.approx(halved, abs=0.02)
    with pytest.warns(UserWarning, match="'heights.png' holds heights"):
        assert brightness("bump heights.png") == flat

"""The outputs of one frame, their formats, and what is reported of each object."""

import json

import cv2
import numpy as np
import pytest

import farlight
from conftest import K0, run, wall_scene

IMAGES = ["color", "radiance", "depth", "label", "instance", "normal", "albedo", "flow"]


def card(name, size, position, **more):
    return {"name": name, "plane": {"size": size}, "pose": {"position": position}, **more}


def ball_scene():
    """A squashed, mirrored ball before a wall that leaves some background."""
    ball = {
        "name": "ball",
        "sphere": {"radius": 0.4},
        "scale": [-1, 0.5, 1.5],
        "label": 7,
        "pose": {"position": [0.1, 0, 2]},
        "material": {"base_color": [0.8, 0.2, 0.1]},
    }
    wall = card("wall", [2, 2], [0, 0, 3], label=7, material={"base_color": [0.1, 0.3, 0.5]})
    return {"objects": [ball, wall], "cameras": [{"name": "main", "width": 160, "height": 120}]}


@pytest.mark.parametrize("lens", [{}, {"distortion": {"opencv": [-0.1, 0, 0, 0]}}])
def test_outputs_agree_pixel_for_pixel(client, engine, lens):
    scene = ball_scene() | {"settings": {"engine": engine}}
    scene["cameras"][0] |= lens
    frame = client.render(scene, outputs=IMAGES)["main"]
    assert frame.names == {1: "ball", 2: "wall"}
    ball, wall = frame.instance == 1, frame.instance == 2
    for mask in (frame.has_depth, frame.label == 7, frame.normal.any(-1), frame.albedo.any(-1)):
        assert (mask == ball | wall).all()
    assert 0 < ball.mean() < wall.mean() < 1 - ball.mean()
    assert (frame.albedo[ball] == np.float32([0.8, 0.2, 0.1])).all()
    assert (frame.normal[wall] == [0, 0, -1]).all()
    assert abs(frame.flow).max() < 1e-4

    # An ellipsoid's normal is its gradient.
    points = frame.point_cloud()[ball[frame.has_depth]] - [0.1, 0, 2]
    gradient = points / np.square([0.4, 0.2, 0.6])
    gradient /= np.linalg.norm(gradient, axis=1, keepdims=True)
    assert abs(frame.normal[ball] - gradient).max() < 2e-3


def test_every_format_holds_the_same_values(client):
    session = client.open(ball_scene())
    moved = {"flow_poses": {"ball": {"position": [0.2, 0.1, 2]}}}
    raw = session.render(outputs=IMAGES, **moved)["main"]
    formats = {"npy": IMAGES, "tiff": IMAGES, "exr": IMAGES[1:], "png": IMAGES[:1] + IMAGES[2:-1]}
    for form, outputs in formats.items():
        frame = session.render(outputs=[f"{name}.{form}" for name in outputs], **moved)["main"]
        for name in outputs:
            steps = {"depth": 5.01e-4, "normal": 1 / 254, "albedo": 4e-3} if form == "png" else {}
            actual, exact = getattr(frame, name), getattr(raw, name)
            assert actual.dtype == exact.dtype
            np.testing.assert_allclose(actual, exact, 0, steps.get(name, 0), err_msg=name + form)
    with pytest.raises(farlight.InvalidInputError, match="flow has no format 'png'; it has raw"):
        session.render(outputs=["flow.png"])


@pytest.mark.parametrize(("metres", "code"), [(40, 40000), (70, 65535), (0.5, 0)])
def test_depth_in_millimetres_never_wraps(client, metres, code):
    camera = {"name": "c", "width": 4, "height": 4, "min_depth": 1}
    scene = {"objects": [card("wall", [99, 99], [0, 0, metres])], "cameras": [camera]}
    png = client.render(scene, outputs=["depth.png"])["c"].encoded("depth.png")
    levels = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED)
    assert levels.dtype == np.uint16
    assert (levels == code).all()


def test_objects_have_boxes_counts_fractions_and_poses(client):
    # At z = 1 a pixel is 2 mm wide.
    objects = [
        card("front", [0.1, 0.4], [0.05, 0, 1], label=3),
        card("half", [0.4, 0.4], [0, 0, 2], label=4),
        card("hidden", [0.1, 0.1], [0.15, 0, 3]),
        card("outside", [1, 1], [9, 0, 2]),
        {
            "name": "crate",
            "box": {"size": [0.1, 0.2, 0.3]},
            "scale": [2, 1, 1],
            "pose": {"position": [-1, 0, 4], "rpy_deg": [0, 0, 90]},
        },
    ]
    scene = {"objects": objects, "cameras": [{"name": "c", "intrinsics": K0}]}
    session = client.open(scene)
    frame = session.render(outputs=["objects", "instance"])["c"]
    seen = {name: (o.box, o.pixels, o.visible_fraction) for name, o in frame.objects.items()}
    assert seen.keys() == {"front", "half", "hidden", "crate"}
    assert seen["front"] == ((320, 140, 50, 200), 10000, 1)
    assert seen["half"] == ((270, 190, 50, 100), 5000, 0.5)
    assert seen["hidden"] == (None, 0, 0)
    assert frame.objects["half"].label == 4
    assert frame.names[frame.objects["half"].instance] == "half"

    crate = session.render({"c": {"position": [0, 0, 1]}}, outputs=["objects"])["c"].objects[
        "crate"
    ]
    assert crate.box_3d_size == pytest.approx([0.2, 0.2, 0.3])
    assert crate.box_3d_center == pytest.approx([0, 0, 0])
    assert crate.world_from_object @ [1, 0, 0, 1] == pytest.approx([-1, 1, 4, 1])
    assert crate.camera_from_object @ [1, 0, 0, 1] == pytest.approx([-1, 1, 3, 1])


def test_flow_follows_objects_their_children_and_the_camera(client):
    objects = [
        {"name": "cart"},
        card("load", [0.4, 0.4], [0, 0, 2], parent="cart", label=1),
        card("wall", [3, 3], [0, 0, 4], label=2),
    ]
    session = client.open({"objects": objects, "cameras": [{"name": "c", "intrinsics": K0}]})

    def flow(**poses):
        frame = session.render(outputs=["flow", "label"], flow_poses=poses)["c"]
        return [frame.flow[frame.label == label] for label in (1, 2, 0)], frame

    (load, wall, sky), _ = flow(cart={"position": [0.1, -0.04, 0]})
    assert abs(load - [25, -10]).max() < 1e-3
    assert max(abs(wall).max(), abs(sky).max()) < 1e-3
    (load, wall, sky), _ = flow(c={"position": [0.08, 0, 0]})
    assert max(abs(load - [-20, 0]).max(), abs(wall - [-10, 0]).max(), abs(sky).max()) < 1e-3
    # A roll about the axis turns everything, the sky included, about the principal point.
    _, frame = flow(c={"rpy_deg": [0, 0, 90]})
    y, x = np.indices((480, 640)) - np.array([239.5, 319.5])[:, None, None]
    assert abs(frame.flow - np.stack([y - x, -x - y], axis=-1)).max() < 1e-3
    (load, _, _), _ = flow(cart={"position": [0, 0, -3]})
    assert np.isnan(load).all()
    with pytest.raises(farlight.InvalidInputError, match=r"flow_poses: .*did you mean 'cart'"):
        flow(kart={})


def test_the_command_line_writes_flow_to_the_next_step_and_the_table_of_names(tmp_path):
    scene = {
        "objects": [card("wall", [9, 9], [0, 0, 2])],
        "cameras": [{"name": "c", "intrinsics": K0}],
    }
    (tmp_path / "s.json").write_text(json.dumps(scene))
    lines = [json.dumps({"poses": {"c": {"position": [x, 0, 0]}}}) for x in (0, 0.1, 0.3)]
    (tmp_path / "steps").write_text("\n".join(lines))
    options = ["--steps", tmp_path / "steps", "--out", tmp_path, "--outputs", "flow,instance.png"]
    assert run("render", tmp_path / "s.json", *options).returncode == 0
    for step, shift in enumerate((-25, -50, 0)):
        assert abs(np.load(tmp_path / f"c/00000{step}.flow.npy") - [shift, 0]).max() < 1e-3
    assert json.loads((tmp_path / "c/000000.names.json").read_text()) == {"1": "wall"}


def test_a_stereo_pair_on_a_wrist_is_one_round_trip(client):
    scene = wall_scene()
    scene["objects"].append({"name": "wrist"})
    scene["cameras"] = [
        {"name": name, "parent": "wrist", "intrinsics": K0, "pose": {"position": [x, 0, 0]}}
        for name, x in (("left", -0.03), ("right", 0.03))
    ]
    scene["objects"].append(card("card", [0.1, 0.1], [0, 0, 1.5], label=1))
    frames = client.open(scene).render(
        {"wrist": {"position": [0, 0, 0.5]}}, outputs=["objects", "depth"]
    )
    left, right = (frames[name].objects["card"].box[0] for name in ("left", "right"))
    assert left - right == 500 * 0.06 / 1
    assert frames["left"].point_cloud(world=True)[:, 2].max() == pytest.approx(2)


def test_previews_are_pictures_that_tell_things_apart(client):
    moved = {"ball": {"position": [0.3, 0, 2]}}
    frame = client.render(ball_scene(), outputs=IMAGES, flow_poses=moved)["main"]
    for name in IMAGES:
        picture = frame.preview(name)
        assert (picture.shape, picture.dtype) == ((120, 160, 3), np.uint8)
        ball, wall = picture[60, 112].astype(int), picture[20, 80]
        assert (abs(ball - wall).max() > 30) == (name != "label"), name


def test_a_step_replaces_a_meshs_vertices(client, engine):
    y, x = np.mgrid[-1:1:21j, -1:1:21j]
    corner = np.arange(441).reshape(21, 21)[:-1, :-1].reshape(-1, 1)
    flat = np.stack([x, y, 0 * x + 2], axis=-1).reshape(-1, 3)
    mesh = {"positions": flat, "indices": (corner + np.array([0, 21, 1, 1, 21, 22])).ravel()}
    mesh["normals"] = np.tile([0, 0, -1], (441, 1))
    cloth = {"name": "cloth", "mesh": mesh, "material": {"specular": 0}}
    camera = {"name": "c", "width": 64, "height": 48, "fov_y_deg": 20}
    session = client.open({"objects": [cloth], "cameras": [camera], "settings": {"engine": engine}})
    slopes = [0.5, -0.75, 0]
    steps = [{"vertices": {"cloth": flat + slope * flat[:, :1] * [0, 0, 1]}} for slope in slopes]
    outputs = ["depth", "normal", "radiance"]
    for slope, frames in zip(slopes, session.stream(steps, outputs=outputs), strict=True):
        points = frames["c"].point_cloud()
        assert len(points) == 64 * 48
        assert abs(points[:, 2] - 2 - slope * points[:, 0]).max() < 1e-4
        normal = np.array([slope, 0, -1]) / np.hypot(slope, 1)
        assert abs(frames["c"].normal - normal).max() < 1e-5
        assert abs(frames["c"].radiance + normal[2]).max() < 2e-3

    for vertices, message in (
        ({"cloth": flat[:5]}, "vertices.cloth: positions: expected 1323 numbers for 441 vertices"),
        ({"cloth": flat * np.nan}, "vertices.cloth: the position of vertex 0"),
        ({"c": flat}, "only an object that has a 'mesh'"),
    ):
        with pytest.raises(farlight.InvalidInputError, match=message):
            session.update(vertices=vertices)

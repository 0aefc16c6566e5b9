"""Lenses, against OpenCV's own projection."""

import array
import json
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

import farlight
from conftest import K0, run

K = np.array([[410, 0, 301.3], [0, 395, 251.8], [0, 0, 1]])
INTRINSICS = {"fx": 410, "fy": 395, "cx": 301.3, "cy": 251.8}
LENSES = {
    "none": ("opencv", [0, 0, 0, 0]),
    "five": ("opencv", [-0.28, 0.09, 0.002, -0.003, -0.01]),
    "pincushion": ("opencv", [0.2, 0.05, 0, 0]),
    "eight": ("opencv", [0.55, 0.12, 0.001, -0.002, 0.01, 0.85, 0.2, 0.03]),
    "twelve": ("opencv", [-0.2, 0.05, 0, 0, 0, 0, 0, 0, 0.004, -0.001, 0.003, 0.001]),
    "fisheye": ("fisheye", [-0.03, 0.01, -0.004, 0.0005]),
}
ALL = ["color", "radiance", "depth", "label", "instance", "normal", "albedo"]


def project(points, model, coefficients):
    function = cv2.fisheye.projectPoints if model == "fisheye" else cv2.projectPoints
    still = np.zeros(3)
    points = np.asarray(points, float).reshape(-1, 1, 3)
    return function(points, still, still, K, np.array(coefficients, float))[0].reshape(-1, 2)


def markers(points, radius):
    return [
        {
            "name": f"marker{i}",
            "sphere": {"radius": radius * np.linalg.norm(point)},
            "label": i + 1,
            "pose": {"position": point},
            "material": {"unlit": True},
        }
        for i, point in enumerate(points)
    ]


def centroid(weights, near, reach=24):
    y, x = np.indices(weights.shape)
    weights = weights * (np.hypot(x - near[0], y - near[1]) < reach)
    return np.array([(x * weights).sum(), (y * weights).sum()]) / weights.sum()


def assert_centred(frame, label, expected):
    masks = {
        "color": (frame.color[..., 0] / 255) ** 2.2,
        "radiance": frame.radiance[..., 0],
        "depth": frame.has_depth,
        "label": frame.label == label,
        "instance": frame.instance > 0,
        "normal": frame.normal.any(-1),
        "albedo": frame.albedo[..., 0],
    }
    for name, mask in masks.items():
        assert np.linalg.norm(centroid(mask, expected) - expected) < 0.25, name


def look(client, objects, camera, engine="raster", outputs=ALL):
    settings = {"background": [0, 0, 0], "tone_map": "none", "engine": engine}
    scene = {"objects": objects, "cameras": [{"name": "c", **camera}], "settings": settings}
    return client.render(scene, outputs=outputs)["c"]


@pytest.mark.parametrize("lens", LENSES)
def test_every_output_shows_a_point_where_opencv_projects_it(client, engine, lens):
    model, coefficients = LENSES[lens]
    points = [[x, y, 2] for x in (-1.1, -0.4, 0, 0.5, 1.2) for y in (-0.9, -0.05, 0.8)]
    camera = {"intrinsics": INTRINSICS, "distortion": {model: coefficients}}
    frame = look(client, markers(points, 0.016), camera, engine)
    assert frame.distortion == tuple(coefficients)
    for i, point in enumerate(points):
        # The middle of a ball's outline is not quite the image of its centre.
        across = np.linalg.svd([point])[2][1:]
        turns = np.linspace(0, 2 * np.pi, 64, endpoint=False)
        ring = 0.016 * np.linalg.norm(point) * np.stack([np.cos(turns), np.sin(turns)], 1) @ across
        m = cv2.moments(project(point + ring, model, coefficients).astype(np.float32))
        assert_centred(frame, i + 1, np.array([m["m10"], m["m01"]]) / m["m00"])


@pytest.mark.parametrize("lens", LENSES)
def test_the_point_cloud_lies_on_the_wall_and_projects_back_to_its_pixels(client, lens):
    model, coefficients = LENSES[lens]
    wall = {"name": "w", "plane": {"size": [99, 99]}, "pose": {"position": [0, 0, 2]}}
    camera = {"intrinsics": INTRINSICS, "distortion": {model: coefficients}}
    frame = look(client, [wall], camera, outputs=["depth"])
    assert frame.has_depth.all()
    assert frame.depth_is_distance == (model == "fisheye")
    points = frame.point_cloud()
    assert abs(points[:, 2] - 2).max() < 2e-6
    pixels = np.argwhere(frame.has_depth)[:, ::-1]
    assert abs(project(points[::7], model, coefficients) - pixels[::7]).max() < 1e-3


def test_a_barrel_lens_and_a_fisheye_past_180_degrees(client, engine):
    barrel = {"intrinsics": K0, "distortion": {"opencv": [-0.2, 0, 0, 0, 0]}}
    frame = look(client, markers([[0.4, 0, 1]], 0.016), barrel, engine)
    assert_centred(frame, 1, [513.1, 239.5])

    fisheye = {
        "width": 800,
        "height": 800,
        "intrinsics": {"fx": 200, "fy": 200, "cx": 399.5, "cy": 399.5},
        "distortion": {"fisheye": [0, 0, 0, 0]},
    }
    off, around = np.radians(100), np.radians([0, 50, 200])
    across = np.stack([np.cos(around), np.sin(around)], axis=1)
    points = [[*np.sin(off) * each, np.cos(off)] for each in across]
    frame = look(client, markers(points, 0.03), fisheye, engine)
    for i, each in enumerate(across):
        assert_centred(frame, i + 1, 399.5 + 349.07 * each)


def test_a_panorama_has_latitude_and_longitude_and_measures_distance(client, engine):
    angles = np.radians([(0, 0), (90, 0), (-150, 20), (40, -35)])
    points = [
        3 * np.array([np.cos(b) * np.sin(a), np.sin(b), np.cos(b) * np.cos(a)]) for a, b in angles
    ]
    camera = {"width": 720, "height": 360, "panorama": {}}
    frame = look(client, markers(points, 0.05), camera, engine)
    for i, angle in enumerate(angles):
        assert_centred(frame, i + 1, np.degrees(angle) * 2 + [359.5, 179.5])
        on_it = frame.point_cloud()[frame.label[frame.has_depth] == i + 1]
        assert abs(np.linalg.norm(on_it - points[i], axis=1) - 0.15).max() < 2e-4
    assert frame.depth_is_distance
    assert frame.depth.min() == pytest.approx(2.85, abs=2e-3)


def test_an_orthographic_camera_has_one_scale_at_every_depth(client, engine):
    points = [[-0.5, 0.25, 1], [0.4, -0.3, 30]]
    objects = [marker | {"sphere": {"radius": 0.04}} for marker in markers(points, 1)]
    frame = look(client, objects, {"orthographic": {"height": 2}}, engine)
    assert (frame.projection, frame.intrinsics.fx) == ("orthographic", 240)
    for i, point in enumerate(points):
        assert_centred(frame, i + 1, np.array(point[:2]) * 240 + [319.5, 239.5])
        assert (frame.label == i + 1).sum() == pytest.approx(np.pi * 9.6**2, rel=0.03)
        on_it = frame.point_cloud()[frame.label[frame.has_depth] == i + 1]
        assert abs(np.linalg.norm(on_it - point, axis=1) - 0.04).max() < 1e-4


@pytest.mark.parametrize(
    "lens",
    [
        {"fov_y_deg": 150, "distortion": {"fisheye": [0, 0, 0, 0]}},
        {"panorama": {}},
        {"fov_y_deg": 70, "distortion": {"opencv": [-0.1, 0.02, 0, 0]}},
        {"orthographic": {"height": 5}},
    ],
)
def test_colour_is_clipped_where_depth_is(client, engine, lens):
    pose = {"position": [0, 0, 1], "rpy_deg": [20, 30, 0]}
    wall = {"name": "w", "plane": {"size": [99, 99]}, "pose": pose, "material": {"unlit": True}}
    camera = {"width": 200, "height": 150, "near": 0.95, "far": 1.6, **lens}
    frame = look(client, [wall], camera, engine)
    assert 0.95 <= frame.depth.min() < 0.96
    assert 1.59 < frame.depth[frame.has_depth].max() <= 1.6
    mask = frame.has_depth.astype(np.uint8)
    inside = cv2.erode(mask, np.ones((5, 5))) == cv2.dilate(mask, np.ones((5, 5)))
    inside[[0, -1]] = inside[:, [0, -1]] = False  # An edge may lie just outside the picture.
    assert abs(frame.radiance[..., 0] - mask)[inside].max() < 1e-3


def test_pixels_beyond_the_fold_of_a_lens_are_black_and_empty(client, engine):
    # r (1 - r^2 / 3) is greatest at r = 1, where it is 2/3.
    camera = {"name": "c", "intrinsics": K0, "distortion": {"opencv": [-1 / 3, 0, 0, 0]}}
    wall = {"name": "w", "plane": {"size": [99, 99]}, "pose": {"position": [0, 0, 1]}}
    scene = {"objects": [wall], "cameras": [camera], "settings": {"engine": engine}}
    frame = client.render(scene, outputs=["color", "depth"])["c"]
    y, x = np.indices(frame.depth.shape)
    radius = np.hypot(x - 319.5, y - 239.5) / 500
    assert frame.has_depth[radius < 0.665].all()
    assert frame.color[radius < 0.665].all()
    assert not frame.has_depth[radius > 0.668].any()
    assert not frame.color[radius > 0.669].any()


def test_a_camera_reports_its_intrinsics_and_takes_them_back(client):
    ball = markers([[0.3, 0.2, 1]], 0.2)
    frame = look(client, ball, {"fov_y_deg": np.degrees(2 * np.arctan(0.75))})
    k = frame.intrinsics
    assert (k.fx, k.cx) == (pytest.approx(320, abs=1e-9), 319.5)
    again = look(client, ball, {"intrinsics": vars(k)})
    assert all(frame.encoded(name) == again.encoded(name) for name in ALL)

    halved = client.render({"cameras": [{"name": "c", "intrinsics": K0}]}, size=(320, 240))
    assert halved["c"].intrinsics == farlight.Intrinsics(250, 250, 159.5, 119.5)


ROS_FILE = """image_width: 640
image_height: 480
camera_name: wrist
camera_matrix:
  rows: 3
  cols: 3
  data: [410, 0, 301.3, 0, 395, 251.8, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [-0.28, 0.09, 2e-3, -0.003, -0.01]
projection_matrix:
  rows: 3
  cols: 4
  data: [350, 0, 300, 0, 0, 350, 250, 0, 0, 0, 1, 0]
"""
ECHOED = """header:
  frame_id: "wrist"
height: 480
width: 640
distortion_model: "equidistant"
D: [-0.03, 0.01, -0.004, 0.0005]
K: [410.0, 0.0, 301.3, 0.0, 395.0, 251.8, 0.0, 0.0, 1.0]
binning_x: 0
roi:
  width: 0
---
"""


def lens_of(client, calibration, **more):
    frame = look(client, [], {"calibration": calibration, **more}, outputs=["depth"])
    return frame.width, frame.height, vars(frame.intrinsics), frame.projection, frame.distortion


def expected(lens):
    model, coefficients = LENSES[lens]
    return 640, 480, INTRINSICS, model.replace("opencv", "pinhole"), tuple(coefficients)


@pytest.mark.parametrize(("text", "lens"), [(ROS_FILE, "five"), (ECHOED, "fisheye")])
def test_ros_files_are_read_as_they_are(client, tmp_path, text, lens):
    path = tmp_path / "Wrist Camera.YAML"
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n"), "\n\n" + text.lower()):
        path.write_bytes(saved.encode())
        assert lens_of(client, path) == expected(lens)
    half = lens_of(client, path, width=320, height=240)[2]
    assert half == pytest.approx({"fx": 205, "fy": 197.5, "cx": 150.4, "cy": 125.65})


def test_opencvs_own_file_is_read_as_it_is(client, tmp_path):
    storage = cv2.FileStorage(str(tmp_path / "out.yml"), cv2.FILE_STORAGE_WRITE)
    storage.write("image_width", 640)
    storage.write("image_height", 480)
    storage.write("camera_matrix", K)
    storage.write("distortion_coefficients", np.array([LENSES["eight"][1]]).T)
    storage.release()
    assert lens_of(client, tmp_path / "out.yml") == expected("eight")

    camera = {"name": "c", "calibration": "out.yml"}
    (tmp_path / "scene.json").write_text(json.dumps({"cameras": [camera]}))
    run("render", tmp_path / "scene.json", "--out", tmp_path, "--outputs", "camera")
    report = json.loads((tmp_path / "c" / "000000.camera.json").read_text())
    assert (report["intrinsics"], report["distortion"]) == (INTRINSICS, LENSES["eight"][1])


def test_a_ros_message_is_read_with_its_region_and_binning(client):
    fields = {"width": 640, "height": 480, "k": K.ravel(), "distortion_model": "plumb_bob"}
    fields["d"] = array.array("d", LENSES["five"][1])
    assert lens_of(client, fields) == expected("five")

    fields |= {"binning_x": 2, "binning_y": 2}
    fields["roi"] = {"x_offset": 100, "y_offset": 50, "width": 400, "height": 300}
    message = SimpleNamespace(**fields, get_fields_and_field_types=lambda: fields)
    width, height, k, *_ = lens_of(client, message)
    assert (width, height) == (200, 150)
    assert k == pytest.approx({"fx": 205, "fy": 197.5, "cx": 100.4, "cy": 100.65})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("410, 0, 301.3", "0, 0, 301.3", "line 4, camera_matrix: .*not been calibrated"),
        ("410, 0, 301.3", "410, 2, 301.3", "skew"),
        ("301.3", "30l.3", "line 4, camera_matrix: expected a finite number, but found '30l.3'"),
        ("plumb_bob", "double_sphere", "line 8, distortion_model: unknown model"),
        ("-0.28, 0.09, ", "", "expected 4, 5, 8 or 12 numbers, but found 3"),
        ("image_width: 640\n", "", "give the camera's 'width' and 'height'"),
        ("0, 0, 1]\n", "0, 0, 1\n", r"line \d+: not valid YAML"),
        ("camera_matrix", "password", "it is not uploaded"),
    ],
)
def test_a_bad_calibration_is_named(client, tmp_path, old, new, message):
    (tmp_path / "c.yaml").write_text(ROS_FILE.replace(old, new))
    with pytest.raises(farlight.Error, match=rf"cameras\[0\].calibration .*c.yaml.*{message}"):
        lens_of(client, tmp_path / "c.yaml")

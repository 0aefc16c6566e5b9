"""The path engine: against the raster engine and Mitsuba, and as a service."""

import json
import os
import signal
import subprocess
import threading

import cv2
import mitsuba as mi
import numpy as np
import pytest

import farlight
from conftest import DEMO, PROGRAM, ROOT, run, wall_scene

CORNELL = ROOT / "examples" / "cornell" / "scene.json"


def cornell(client, size=32, outputs=("radiance",), **settings):
    return client.render(CORNELL, size=(size, size), outputs=outputs, settings=settings)["main"]


def test_the_cornell_box_matches_mitsuba_in_every_region(client):
    mi.set_variant("scalar_rgb")
    given = json.loads(CORNELL.read_text())
    eye = given["cameras"][0]["pose"]["position"]
    scene = {
        "type": "scene",
        "integrator": {"type": "path", "max_depth": 14},
        "sensor": {
            "type": "perspective",
            "fov": 39.3,
            "to_world": mi.ScalarTransform4f().look_at(eye, np.add(eye, [0, 1, 0]), [0, 0, 1]),
            "film": {"type": "hdrfilm", "width": 64, "height": 64, "rfilter": {"type": "box"}},
            "sampler": {"type": "multijitter"},
        },
    }
    for item in given["objects"]:
        material, arrays = item["material"], item["mesh"]
        parts = mi.Properties()
        matte = {"type": "diffuse", "reflectance": {"type": "rgb", "value": material["base_color"]}}
        parts["bsdf"] = mi.load_dict({"type": "twosided", "bsdf": matte})
        if "emissive" in material:
            glow = {"type": "rgb", "value": material["emissive"]}
            parts["emitter"] = mi.load_dict({"type": "area", "radiance": glow})
        parts["face_normals"] = True
        mesh = mi.Mesh(parts)
        faces = np.uint32(arrays["indices"]).reshape(-1, 3)
        mesh.from_fields(faces=faces, positions=np.float32(arrays["positions"]))
        scene[item["name"]] = mesh
    theirs = np.array(mi.render(mi.load_dict(scene), spp=1024))
    ours = cornell(client, 64, ["radiance", "label"], samples=1024)
    assert set(np.unique(ours.label)) >= set(range(1, 9))
    for label in range(1, 9):
        region = ours.label == label
        assert ours.radiance[region].mean(0) == pytest.approx(theirs[region].mean(0), rel=0.01)


def test_error_falls_at_least_as_the_root_of_the_samples(client):
    converged = cornell(client, samples=8192, seed=99).radiance
    unlit = converged.max(-1) < 1
    errors = [
        np.mean(
            [
                (cornell(client, samples=n, seed=s).radiance - converged)[unlit] ** 2
                for s in range(4)
            ]
        )
        ** 0.5
        for n in (4, 16, 64, 256)
    ]
    assert -0.8 < np.polyfit(np.log([4, 16, 64, 256]), np.log(errors), 1)[0] < -0.48


def test_light_adds_linearly(client):
    session = client.open(CORNELL)
    pose = {"position": [-0.1, 0.1, 0.4], "direction": [-1, 1, -1]}
    spot = {"name": "spot", "spot": {"cone_deg": 50}, "intensity": 0.1, "pose": pose}
    session.update(add={"lights": [spot]})

    def draw(lamp, spot, sky):
        change = {
            "objects": [{"name": "lamp", "material": {"emissive": [lamp] * 3}}],
            "lights": [{"name": "spot", "intensity": spot}],
            "environment": {"color": [sky] * 3},
        }
        view = {"size": (16, 16), "outputs": ["radiance"], "settings": {"samples": 2048}}
        picture = session.render(change=change, **view)["main"].radiance
        return picture.reshape(4, 4, 4, 4, 3).mean((1, 3))

    apart = draw(10, 0, 0) + draw(0, 0.1, 0) + draw(0, 0, 0.3)
    assert draw(10, 0.1, 0.3) == pytest.approx(apart, rel=0.01)
    assert draw(20, 0.2, 0.6) == pytest.approx(2 * draw(10, 0.1, 0.3), rel=1e-4)


def smooth(values, limit):
    """Where the neighbours differ by at most the limit, as far out as a shadow's filter reaches."""
    window = np.ones((9, 9))
    return cv2.dilate(np.float32(values), window) - cv2.erode(np.float32(values), window) <= limit


@pytest.mark.parametrize("kind", [{"point": {}}, {"spot": {"cone_deg": 35}}, {"directional": {}}])
def test_the_engines_agree_on_direct_light_and_on_every_sensor(client, kind):
    def thing(name, shape, position, **material):
        pose = {"position": position, "rpy_deg": [0, 0, 20]}
        return {"name": name, **shape, "label": len(name), "pose": pose, "material": material}

    scene = {
        "objects": [
            thing("floor", {"plane": {"size": [6, 6]}}, [0, 0, 0], base_color=[0.5, 0.6, 0.7]),
            thing("ball", {"sphere": {"radius": 0.5}}, [-0.6, 0, 0.5], metallic=1, roughness=0.6),
            thing("box", {"box": {"size": [0.8] * 3}}, [0.6, 0, 0.4], base_color=[0.8, 0.3, 0.1]),
        ],
        "lights": [{"name": "l", **kind, "pose": {"position": [1, -2, 3], "look_at": [0, 0, 0]}}],
        "cameras": [{"name": "c", "pose": {"position": [0.3, -3, 2], "look_at": [0, 0, 0.3]}}],
    }
    outputs = ["radiance", "depth", "label", "instance", "normal"]
    raster = client.render(scene, outputs=outputs)["c"]
    settings = {"engine": "path", "max_bounces": 0, "samples": 8}
    path = client.render(scene, outputs=outputs, settings=settings)["c"]

    same = raster.instance == path.instance
    assert (~same).sum() < 20
    assert (raster.label == path.label)[same].all()
    np.testing.assert_allclose(raster.depth[same], path.depth[same], rtol=1e-4)
    assert (abs(raster.normal - path.normal).max(-1) > 1e-3).sum() < 40

    green = path.radiance[..., 1]
    away = smooth(path.instance, 0) & smooth(green, 0.2 * green) & (green > 0.02 * green.max())
    assert away.mean() > 0.4
    np.testing.assert_allclose(raster.radiance[away], path.radiance[away], rtol=0.02)


def test_the_bytes_follow_the_seed_and_not_the_threads(tmp_path):
    def draw(name, cpus, seed):
        (tmp_path / "steps").write_text(
            json.dumps({"change": {"settings": {"seed": seed, "noise_target": 0.05}}})
        )
        options = ["--engine=path", "--samples=32", "--size=96x72", "--outputs=radiance"]
        command = [PROGRAM, "render", DEMO / "scene.json", "--steps", tmp_path / "steps", *options]
        pinned = ["taskset", "-c", ",".join(map(str, cpus))]
        subprocess.run(
            [*pinned, *command, "--out", tmp_path / name], check=True, capture_output=True
        )
        return (tmp_path / name / "main" / "000000.radiance.npy").read_bytes()

    cpus = sorted(os.sched_getaffinity(0))
    assert draw("one", cpus[:1], 1) == draw("all", cpus, 1) != draw("other", cpus, 2)


def test_adaptive_sampling_stops_at_its_noise_target(client):
    converged = cornell(client, samples=8192, seed=99).radiance.mean(-1)
    spent = []
    for target in (0.1, 0.025):
        frame = cornell(client, samples=8192, noise_target=target)
        error = (frame.radiance.mean(-1) - converged) / np.maximum(
            converged, 0.1 * converged.mean()
        )
        assert target / 4 < np.mean(error**2) ** 0.5 < target * 1.25
        spent.append(frame.samples)
    assert 16 <= spent[0] < spent[1] / 4 < 1024
    assert (
        client.render(wall_scene(), settings={"engine": "path", "noise_target": 0.01})[
            "main"
        ].samples
        == 16
    )


def test_denoising_comes_closer_to_the_converged_image_or_says_how_to_get_it(client):
    try:
        clean = cornell(client, 96, ["color"], samples=4, denoise=True).color
    except farlight.InvalidInputError as error:
        if "FARLIGHT_TEST_DENOISER" in os.environ or "conda-forge" not in str(error):
            raise
        pytest.skip("built without Open Image Denoise")
    noisy, converged = (cornell(client, 96, ["color"], samples=n).color / 1.0 for n in (4, 512))
    assert abs(clean - converged).mean() < abs(noisy - converged).mean() / 3
    assert (cornell(client, 96, ["color"], samples=4, denoise=True).color == clean).all()


def test_a_watcher_refines_until_it_has_the_frame_that_a_step_gives(client):
    session = client.open(CORNELL)
    view = {"size": (96, 96), "outputs": ["radiance"], "settings": {"samples": 1024}}
    seen = []
    with session.watch(**view) as watcher:
        while not seen or seen[-1].progress < 1:
            seen.append(next(watcher)["main"])
    assert len(seen) > 1
    assert [frame.samples for frame in seen] == sorted({frame.samples for frame in seen})
    assert seen[-1].samples == 1024
    assert (seen[-1].radiance == session.render(**view)["main"].radiance).all()


def test_endless_tracing_yields_to_new_views_to_raster_sessions_and_to_closing(client):
    endless = {"settings": {"samples": 1 << 20}}
    with client.open(CORNELL) as session, session.watch(**endless) as watcher:
        assert next(watcher)["main"].progress < 0.01
        other = client.open(wall_scene())
        for z in range(1, 20):
            frames = other.render({"wall": {"position": [0, 0, z]}}, outputs=["depth"])
            assert frames["main"].depth[12, 16] == pytest.approx(z)
        sequence = watcher.show(size=(8, 8), settings={"samples": 1})
        answers = [next(watcher) for _ in range(2)]
        while answers[-1].sequence != sequence:
            answers.append(next(watcher))
        assert len(answers) <= 3
        assert answers[-1]["main"].progress == 1


def test_ctrl_c_stops_a_trace_and_the_session_goes_on(client):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    session = client.open(CORNELL)
    threading.Timer(0.3, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        session.render(settings={"samples": 1 << 20})
    assert session.render(size=(8, 8), settings={"samples": 1})["main"].samples == 1


def test_each_instruction_set_gives_the_same_picture(tmp_path):
    pictures = []
    for lanes in ("16", "8", "4"):
        options = ["--engine=path", "--samples=32", "--size=96x72", "--outputs=radiance"]
        env = os.environ | {"FARLIGHT_MAX_LANES": lanes}
        run("render", DEMO / "scene.json", *options, "--out", tmp_path / lanes, env=env)
        pictures.append(np.load(tmp_path / lanes / "main" / "000000.radiance.npy"))
    for other in pictures[1:]:
        assert np.isclose(other, pictures[0], rtol=1e-3).mean() > 0.9
        assert other.mean() == pytest.approx(pictures[0].mean(), rel=2e-3)


@pytest.mark.parametrize("seed", range(4))
def test_absurd_sizes_give_finite_pictures(client, engine, seed):
    random = np.random.default_rng(seed)

    def size(count=None):
        return 10.0 ** random.choice([-12, -6, 0, 0, 0, 6, 12], count)

    def pose():
        return {
            "position": size(3) * random.uniform(-1, 1, 3),
            "rpy_deg": random.uniform(0, 360, 3),
        }

    for _ in range(12):
        shapes = [{"ellipsoid": {"radii": size(3)}}, {"box": {"size": size(3)}}] * 2
        materials = [
            {"transmission": 1, "attenuation_distance": size()},
            {"emissive": size(3)},
            {},
            {},
        ]
        kinds = [{"rect": {"size": size(2)}}, {"point": {"radius": size()}}, {"directional": {}}]
        lenses = [
            {"intrinsics": dict(zip(["fx", "fy", "cx", "cy"], size(4), strict=True))},
            {"orthographic": {"height": size()}},
            {"distortion": {"opencv": size(5) * random.uniform(-1, 1, 5)}},
            {"fov_y_deg": 1, "distortion": {"fisheye": size(4)}},
            {"depth_of_field": {"aperture": size(), "focus": size()}},
        ]
        scene = {
            "objects": [
                {"name": f"o{i}", **shape, "scale": size(3), "pose": pose(), "material": material}
                for i, (shape, material) in enumerate(
                    zip(shapes, random.permutation(materials), strict=True)
                )
            ],
            "lights": [{"name": f"l{i}", **kind, "pose": pose()} for i, kind in enumerate(kinds)],
            "cameras": [
                {"name": "c", "width": 16, "height": 12, "far": 1e12, **random.choice(lenses)}
            ],
            "settings": {"engine": engine, "samples": 4},
        }
        frame = client.render(scene, outputs=["radiance", "depth", "normal", "objects", "flow"])[
            "c"
        ]
        assert (frame.depth > 0).all()
        assert np.isfinite(frame.normal).all()
        assert engine == "raster" or np.isfinite(frame.radiance).all()


def test_irradiance_and_the_light_meter_follow_the_inverse_square_law(client):
    scene = wall_scene() | {"lights": [{"name": "lamp", "point": {}, "intensity": 100}]}
    session = client.open(scene)
    with pytest.raises(farlight.InvalidInputError, match="irradiance output needs"):
        session.render(outputs=["irradiance"])
    frame = session.render(outputs=["irradiance.exr", "depth"], settings={"engine": "path"})["main"]
    points = frame.point_cloud(world=True)
    lux = 100 * 2 / np.linalg.norm(points, axis=1) ** 3
    assert frame.irradiance.reshape(-1, 3) == pytest.approx(np.tile(lux[:, None], 3), rel=1e-3)
    assert session.measure(points, [0, 0, -3], settings={"samples": 4}) == pytest.approx(
        lux, rel=1e-3
    )
    assert session.measure([0, 0, 2]) == 0

    # From just before the wall, it fills the view with a E / pi; its luminous albedo is 0.4829.
    assert session.measure([[0, 0, 1.999]]) == pytest.approx([25 * 0.48295], rel=2e-3)
    assert session.measure([0, 0, 1.999], settings={"max_bounces": 0}) == 0
    with pytest.raises(farlight.InvalidInputError, match="normals: that of point 1 is zero"):
        session.measure([0, 0, 1], [[0, 0, 1], [0, 0, 0]])


def test_the_command_line_refuses_samples_out_of_range():
    assert "--samples" in run("render", CORNELL, "--out", "unused", "--samples", 0).stderr

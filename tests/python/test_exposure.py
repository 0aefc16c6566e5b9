"""Exposure and noise."""

import numpy as np
import pytest


def glowing(*luminances, noise=None, **settings):
    """Upright strips, 2 m away, that fill the picture."""
    width = 2.4 / len(luminances)
    objects = [
        {
            "name": f"strip{i}",
            "plane": {"size": [width, 9]},
            "pose": {"position": [(i + 0.5) * width - 1.2, 0, 2]},
            "material": {"base_color": [0, 0, 0], "specular": 0, "emissive": [luminance] * 3},
        }
        for i, luminance in enumerate(luminances)
    ]
    cameras = [{"name": name, "width": 240, "height": 200, "noise": noise or {}} for name in "ab"]
    return {"objects": objects, "cameras": cameras, "settings": {"tone_map": "none", **settings}}


def test_a_factor_an_ev_and_a_cameras_dials_agree(client, engine):
    # f/16, 1/128 s and ISO 100 are EV 15, which saturates at 1.2 * 2^15 cd/m^2.
    saturation = 1.2 * 2**15
    for settings in (
        {"exposure": 1 / saturation},
        {"ev100": 15},
        {"ev100": 16, "exposure": 2},
        {"camera_exposure": {"aperture": 16, "shutter_s": 1 / 128, "iso": 100}},
        {"camera_exposure": {"aperture": 8, "shutter_s": 1 / 2048, "iso": 400}},
    ):
        frame = client.render(glowing(saturation / 4, engine=engine, **settings))["a"]
        assert frame.exposure == pytest.approx(1 / saturation)
        assert (frame.color == 137).all()


def test_automatic_exposure_is_metered_from_the_frame_alone(client, engine):
    session = client.open(glowing(1, 1, auto_exposure=True, engine=engine))
    pictures = []
    for scale in (1, 3e4, 1e-3, 1):
        strips = glowing(scale, 16 * scale)["objects"]
        frame = session.render(change={"objects": strips})["a"]
        assert frame.exposure == pytest.approx(0.18 / (4 * scale), rel=0.01)
        pictures.append(frame.color.astype(int))
    assert (pictures[0] == pictures[3]).all()
    assert abs(pictures[1] - pictures[2]).max() <= 1
    fixed = session.render(settings={"auto_exposure": False, "exposure": frame.exposure})["a"]
    assert abs(pictures[3] - fixed.color).max() <= 1

    empty = session.render(remove=["strip0", "strip1"])["a"]
    assert empty.exposure == 1
    assert (empty.color == [204, 229, 255]).all()


@pytest.mark.parametrize("electrons", [3, 20, 2500])
def test_shot_noise_is_poisson(client, electrons):
    scene = glowing(50, noise={"shot_electrons": 4 * electrons}, exposure=1 / 200)
    counts = client.render(scene, outputs=["radiance"])["a"].radiance.astype(float) * electrons / 50
    assert abs(counts - counts.round()).max() < 1e-2
    assert counts.mean() == pytest.approx(electrons, rel=0.005)
    assert counts.var() == pytest.approx(electrons, rel=0.02)
    skew = ((counts - electrons) ** 3).mean() / electrons**1.5
    assert skew == pytest.approx(electrons**-0.5, abs=0.03)


def test_read_and_depth_noise_have_their_deviations(client):
    scene = glowing(0.25, noise={"read": 0.02, "depth": [0.001, 0.002, 0.003]})
    frame = client.render(scene, outputs=["color", "radiance", "depth"])["a"]
    assert (frame.radiance.mean(), frame.radiance.std()) == pytest.approx((0.25, 0.02), rel=0.01)
    assert (frame.depth.mean(), frame.depth.std()) == pytest.approx((2, 0.017), rel=0.02)
    assert abs(frame.color - 255 * (1.055 * frame.radiance ** (1 / 2.4) - 0.055)).max() < 0.51
    channels = [
        *frame.radiance[:, 1:].transpose(2, 0, 1),
        frame.radiance[:, :-1, 0],
        frame.depth[:, 1:],
    ]
    assert abs(np.corrcoef([each.ravel() for each in channels]) - np.eye(5)).max() < 0.02


def test_noise_is_keyed_by_the_seed_the_camera_and_the_time(client):
    scene = glowing(0.25, noise={"shot_electrons": 500, "depth": [0.01, 0, 0]})
    session = client.open(scene)

    def draw(camera="a", time=1.0, seed=0, on=session):
        frames = on.render(time=time, outputs=["color", "depth"], settings={"seed": seed})
        return frames[camera].encoded("color"), frames[camera].encoded("depth")

    first = draw()
    for other in (draw(camera="b"), draw(time=1.5), draw(seed=1)):
        assert first[0] != other[0]
        assert first[1] != other[1]
    assert first == draw() == draw(on=client.open(scene))

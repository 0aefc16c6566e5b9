"""IES and EULUMDAT files, against their own tables."""

import numpy as np
import pytest
from scipy.interpolate import RegularGridInterpolator

import farlight
from floor import floor_points, floor_scene, lux, over

DOWNS = np.arange(0, 91, 5)


def candelas(c, down, symmetry):
    """Smooth, and no more symmetric than it must be. Angles are in degrees."""
    c, down = np.radians(c), np.radians(down)
    terms = {
        "x": np.cos(c),
        "y": np.sin(c),
        "both": np.cos(2 * c),
        "none": np.cos(c - 1),
        "all": 0 * c,
    }
    return 200 * np.cos(down) * (1 + 0.7 * np.sin(down) * terms[symmetry])


def rows(values):
    return "\n".join(" ".join(f"{v:.3f}" for v in np.atleast_1d(row)) for row in values)


def ies(planes, symmetry, first_line="IESNA:LM-63-2002", tilt="NONE", lamp_factor=1):
    table = [candelas(c, DOWNS, symmetry) / 4 for c in planes]
    return f"""{first_line}\n[TEST] TILT is not here\nTILT={tilt}
1 1000 {8 if lamp_factor < 1.5 else 4} {len(DOWNS)} {len(planes)} 1 2 0 0 0\n.5, {lamp_factor}, 20.
{rows([DOWNS, planes, *table])}\nEND\x1a"""


def ldt(code, stored, symmetry):
    planes = np.arange(0, 360, 15)
    head = ["Lampen München", 2, code, 24, 15, len(DOWNS), 5, "", "A name", "", "", "", *[0] * 9]
    head += [100, 80, "1,0", 0, 1, 2, "LED", 4000, "3000K", 80, 30, *[0] * 10]
    table = np.ravel([candelas(c, DOWNS, symmetry) / 4 for c in stored])
    return "\r\n".join(map(str, [*head, *planes, *DOWNS, *table]))


FILES = {
    "1986.ies": ("all", ies([0], "all", "A maker's name", lamp_factor=2)),
    "1991.IES": ("both", ies(range(0, 91, 15), "both", "IESNA91", "INCLUDE\n1\n2\n0 90\n1 .9")),
    "1995.ies": ("x", ies(range(0, 181, 15), "x", " IESNA:LM-63-1995")),
    "2002.ies": ("y", ies(range(90, 271, 15), "y")),
    "2019.ies": ("none", ies(range(0, 361, 15), "none", "IES:LM-63-2019", lamp_factor=1.1)),
    "0.ldt": ("none", ldt(0, range(0, 360, 15), "none")),
    "1.ldt": ("all", ldt(1, [0], "all")),
    "2.ldt": ("x", ldt(2, range(0, 181, 15), "x")),
    "3.LDT": ("y", ldt(3, range(270, 451, 15), "y")),
    "4.ldt": ("both", ldt(4, range(0, 91, 15), "both")),
}


@pytest.mark.parametrize("name", FILES)
def test_a_profile_gives_its_own_candelas(client, tmp_path, engine, name):
    symmetry, text = FILES[name]
    (tmp_path / name).write_text(text, "latin-1")
    scene = floor_scene(
        {"point": {}, "profile": tmp_path / name, "intensity": 3} | over(2), engine=engine
    )
    x, y, _ = floor_points().transpose(2, 0, 1)
    d = np.sqrt(x**2 + y**2 + 4)
    planes = np.arange(-180, 181, 15)
    table = RegularGridInterpolator((planes, DOWNS), candelas(planes[:, None], DOWNS, symmetry))
    expected = 3 * table((np.degrees(np.arctan2(y, x)), np.degrees(np.arccos(2 / d)))) * 2 / d**3
    np.testing.assert_allclose(lux(client, scene)[..., 0], expected, rtol=0.005)


@pytest.mark.parametrize("kind", [2, 3])
def test_a_floodlight_s_angles_are_about_its_beam(client, tmp_path, kind):
    angles = np.arange(-90, 91, 10)
    table = [(100 - h) * (100 + angles) / 100 for h in angles[9:]]
    text = f"IESNA91\nTILT=NONE\n1 1 1 19 10 {kind} 2 0 0 0 1 1 0\n"
    text += rows([angles, angles[9:], *table])
    (tmp_path / "flood.ies").write_text(text)
    x, y, _ = floor_points().transpose(2, 0, 1)
    d = np.sqrt(x**2 + y**2 + 4)
    h, v = np.degrees(
        (np.arcsin(x / d), np.arctan(y / 2)) if kind == 2 else (np.arctan(x / 2), np.arcsin(y / d))
    )
    seen = lux(client, floor_scene({"point": {}, "profile": tmp_path / "flood.ies"} | over(2)))[
        ..., 0
    ]
    np.testing.assert_allclose(seen, (100 - abs(h)) * (100 + v) / 100 * 2 / d**3, rtol=0.01)


def test_lumens_scale_a_profile(client, tmp_path):
    (tmp_path / "a.ies").write_text(ies([0], "all"))
    scene = floor_scene({"point": {}, "profile": tmp_path / "a.ies", "lumens": 1000} | over(2))
    assert lux(client, scene).max() == pytest.approx(1000 / np.pi / 4, rel=0.01)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ies([0], "all")[:-40], "cut short at line 8, before a candela value"),
        (ies([0], "all").replace("10.000", "ten"), "line 6: expected an angle, but found 'ten'"),
        (ies([0, 90, 45], "all"), "line 7: the angles up to here do not rise"),
        (ldt(7, [0], "all"), "line 3: the symmetry is 7; expected 0 to 4"),
        ("Dear reader,\nthis is no lamp.", "line 2: expected EULUMDAT's type, as no line starts"),
    ],
    ids=range(5),
)
def test_a_damaged_profile_is_refused_with_its_line(client, tmp_path, text, message):
    (tmp_path / "bad.ies").write_text(text)
    with pytest.raises(farlight.InvalidInputError, match=f"bad.ies': .*{message}"):
        client.open(floor_scene({"point": {}, "profile": tmp_path / "bad.ies"}))

"""Runs libFuzzer on our parsers. Usage: run.py [SECONDS [PARSER...]]

What it finds lies in build/address/fuzz. Once it is mended, it becomes a case of a test.
"""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests" / "python"))

from gltf import Gltf  # noqa: E402
from posts import TYPE, card_scene, form  # noqa: E402
from test_farm import RANDOM, SCENE, TURNTABLE  # noqa: E402

IES = "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 3 2 {} 2 0 0 0\n1 1 0\n0 45 90\n0 90\n5 3 0 4 2 0\n"
LDT = ["x", 1, 0, 2, 180, 2, 90, *"abcde", *[0] * 9, 100, 100, 1, 0, 1, 1, "t", 1000, 3000, 1, 9]
YAML = """image_width: 64
image_height: 48
distortion_model: plumb_bob
camera_matrix: {rows: 3, cols: 3, data: [50, 0, 32, 0, 50, 24, 0, 0, 1]}
distortion_coefficients: {rows: 1, cols: 5, data: [0.1, 0, 0, 0, 0]}
"""
PLY = """ply\nformat {} 1.0\nelement vertex 4\nproperty uchar x\nelement face 1
property list uchar uchar vertex_indices\nproperty uchar red\nend_header\n"""
KEYS = [{"time": t, "pose": {"position": [t, 1, 2], "look_at": [0, 0, 0]}} for t in range(3)]
STEP = {
    "time": 1,
    "poses": {"a": {"rpy_deg": [1, 2, 3]}},
    "add": {"lights": SCENE["lights"]},
    "views": [{"outputs": ["color.png"]}],
}
ANIMATED = (
    Gltf()
    .animate("translation", [0, 1], [[0, 0, 0], [1, 1, 1]])
    .extend("sheen", sheenColorFactor=[1, 1, 1])
)
SEEDS = {
    "scene": [
        SCENE,
        SCENE
        | {"cameras": [{"name": "a", "calibration_text": YAML}], "settings": {"quality": "high"}},
    ],
    "steps": [
        STEP,
        {
            "vertices": {"a": {"positions": [0, 0, 0, 2, 0, 0, 0, 2, 0]}},
            "remove": ["main"],
            "no_frames": True,
        },
    ],
    "job": [{"scene": "a", "turntable": TURNTABLE, "vary": RANDOM, "paths": {"a": {"keys": KEYS}}}],
    "form": [TYPE.encode() + b"\n" + form(b"{}")],
    "drake": [card_scene()],
    "profile": [
        *map(IES.format, (1, 2, 3)),
        "\n".join(map(str, [*LDT, *[0] * 10, 0, 180, 0, 90, 1, 2, 3, 4])),
    ],
    "calibration": [YAML, "%YAML:1.0\nK: [50, 0, 32, 0, 50, 24, 0, 0, 1]\nD: [0, 0, 0, 0]\n"],
    "ply": [
        PLY.format("ascii") + "0\n1\n2\n3\n4 0 1 2 3 9\n",
        PLY.format("binary_big_endian") + "\0\1\2\3\4\0\1\2\3\7",
    ],
    "mtl": ["newmtl a\nmap_Kd -s 2 2 1 -o 1 -clamp on a.png\nbump -bm 2 b.png\n"],
    "gltf": [Gltf(), ANIMATED],
}


def words():
    """The keys of our files and of glTF, for libFuzzer's dictionary."""
    sources = [
        *(ROOT / "renderer" / "import").glob("gltf*.cc"),
        *(ROOT / "docs").glob("*.schema.json"),
    ]
    return {word for path in sources for word in re.findall(r'"(\w{3,40})"', path.read_text())}


def fuzz(parser, seconds):
    folder = ROOT / "build" / "address" / "fuzz" / parser
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    for i, seed in enumerate(SEEDS[parser]):
        text = json.dumps(seed) if isinstance(seed, dict) else seed
        (folder / "corpus" / f"seed-{i}").write_bytes(
            text if isinstance(text, bytes) else text.encode()
        )
    (folder / "words").write_text("".join(f'"{word}"\n' for word in words()))
    options = [
        f"-max_total_time={seconds}",
        "-dict=words",
        "-timeout=10",
        "-detect_leaks=0",
        "corpus",
    ]
    variables = os.environ | {"FARLIGHT_FUZZ": parser, "ASAN_OPTIONS": "detect_leaks=0"}
    with (folder / "log").open("w") as log:
        status = subprocess.call(
            [ROOT / "build/address/tests/farlight_fuzz", *options],
            cwd=folder,
            env=variables,
            stderr=log,
        )
    last = (folder / "log").read_text(errors="replace").splitlines()[-1]
    print(f"{parser}: {last if status == 0 else folder / 'log'}", flush=True)
    return status


if __name__ == "__main__":
    seconds, *parsers = sys.argv[1:] or [300]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        sys.exit(any(list(pool.map(lambda parser: fuzz(parser, seconds), parsers or SEEDS))))

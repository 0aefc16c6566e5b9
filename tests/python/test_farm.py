"""Jobs, their shards and their results."""

import codecs
import contextlib
import hashlib
import json
import os
import random
import shutil
import subprocess
import time

import numpy as np
import pytest
from PIL import Image
from pycocotools import mask
from pycocotools.coco import COCO
from scipy.spatial.transform import Rotation

from conftest import PROGRAM, eventually, metrics, run, serving

SCENE = {
    "objects": [
        {"name": "floor", "plane": {"size": [9, 9]}},
        {"name": "ball", "sphere": {"radius": 0.3}, "label": 1, "pose": {"position": [0, 0, 0.3]}},
        {
            "name": "brick",
            "box": {"size": [0.5, 0.3, 0.4]},
            "label": 2,
            "pose": {"position": [0.5, 0, 0.2]},
        },
    ],
    "lights": [
        {"name": "sun", "directional": {}, "intensity": 2, "pose": {"direction": [1, 1, -2]}}
    ],
    "cameras": [
        {
            "name": "main",
            "width": 80,
            "height": 61,
            "pose": {"position": [0, -3, 2], "look_at": [0, 0, 0]},
        }
    ],
    "environment": {"color": [0.2, 0.2, 0.2]},
}
TURNTABLE = {"center": [0, 0, 0.2], "distance": 3, "elevation_deg": 30}
RANDOM = {
    "poses": {
        "brick": {
            "position": {"uniform": [[-1, -1, 0.2], [1, 1, 0.2]]},
            "rpy_deg": [0, 0, {"normal": [90, 20]}],
        }
    },
    "change": {
        "objects": [
            {"name": "ball", "material": {"base_color": {"uniform": [[0, 0, 0], [1, 1, 1]]}}}
        ],
        "lights": [{"name": "sun", "intensity": {"uniform": [1, 3]}}],
        "environment": {"map": {"choice": ["red.png", "blue.png"]}},
    },
}


class Farm:
    def __init__(self, folder, address):
        self.folder, self.address = folder, address
        self.write("scene.json", SCENE)
        for color in ("red", "blue"):
            Image.new("RGB", (8, 4), color).save(folder / f"{color}.png")

    def write(self, name, content):
        (self.folder / name).write_text(json.dumps(content, indent=1))

    def job(self, **fields):
        self.write("a.job.json", {"scene": "scene.json", **fields})

    def command(self, *options, out="out"):
        server = [] if "--server" in options else ["--server", self.address]
        return ["render", self.folder / "a.job.json", "--out", self.folder / out, *server, *options]

    def render(self, *options, out="out", **launch):
        return run(*self.command(*options, out=out), check=True, **launch).stdout

    def start(self, *options, out="out"):
        return subprocess.Popen(
            [PROGRAM, *self.command(*options, out=out)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def files(self, out="out"):
        return {path.name: path.read_bytes() for path in (self.folder / out).glob("main/[!.]*")}

    def manifest(self, out="out"):
        return list(
            map(json.loads, (self.folder / out / "manifest.jsonl").read_text().splitlines())
        )

    def cameras(self):
        poses = [line["views"][0]["pose"] for line in self.manifest()]
        turns = [[pose["quaternion"].get(key, 0) for key in "xyzw"] for pose in poses]
        return np.array([pose["position"] for pose in poses]), Rotation.from_quat(turns)


@pytest.fixture
def farm(tmp_path, address):
    return Farm(tmp_path, address)


def test_a_turntable_circles_its_centre_and_the_manifest_tells_all(farm):
    farm.job(frames=8, fps=4, turntable=TURNTABLE)
    farm.render()
    positions, turns = farm.cameras()
    angles = np.arange(8) * np.pi / 4
    outward = np.column_stack([np.cos(angles) * 0.75**0.5, np.sin(angles) * 0.75**0.5, [0.5] * 8])
    assert positions == pytest.approx([0, 0, 0.2] + 3 * outward)
    assert turns.apply([0, 0, 1]) == pytest.approx(-outward)
    for number, line in enumerate(farm.manifest()):
        (view,) = line["views"]
        assert (line["frame"], line["time"]) == (number, number / 4)
        assert view["intrinsics"]["fy"] == pytest.approx(30.5 / np.tan(np.pi / 8))
        file = view["files"]["color.png"]
        assert (
            file["sha256"]
            == hashlib.sha256((farm.folder / "out" / file["path"]).read_bytes()).hexdigest()
        )


def test_a_path_passes_its_keys_and_turns_evenly(farm):
    keys = [
        {"time": t, "pose": {"position": [t, t * t, 2], "rpy_deg": [0, 0, 40 * t]}}
        for t in range(4)
    ]
    for linear in (False, True):
        farm.job(fps=4, paths={"main": {"keys": keys, "linear": linear}})
        farm.render()
        positions, turns = farm.cameras()
        t = np.arange(13) / 4
        # Between its inner keys, a Catmull-Rom curve holds a parabola exactly.
        expected = np.interp(t, range(4), [0, 1, 4, 9]) if linear else t * t
        assert positions[4:9, 1] == pytest.approx(expected[4:9])
        assert positions[:, 0] == pytest.approx(t)
        assert turns.as_rotvec(degrees=True)[:, 2] == pytest.approx(40 * t)


def test_sweeps_multiply_and_share_their_random_values(farm):
    settings = {
        "exposure": {"sweep": [0.5, 1, 2]},
        "engine": {"sweep": ["raster", "path"]},
        "samples": 2,
    }
    farm.job(frames=2, vary={"poses": RANDOM["poses"], "change": {"settings": settings}})
    farm.render()
    lines = farm.manifest()
    assert (
        len(
            {
                (line["time"], line["views"][0]["exposure"], "samples" in line["views"][0])
                for line in lines
            }
        )
        == 12
    )
    assert len({json.dumps(line["varied"]["poses"]) for line in lines}) == 2


def test_random_values_have_their_distributions_and_follow_the_seed(farm):
    def drawn(**fields):
        farm.job(frames=400, **fields)
        farm.render("--size=2x2")
        poses = [line["varied"]["poses"]["brick"] for line in farm.manifest()]
        return np.array([[*pose["position"][:2], pose["rpy_deg"][2]] for pose in poses])

    values = drawn(vary={"poses": RANDOM["poses"]})
    deviations = np.array([3**-0.5, 3**-0.5, 20])
    assert (np.abs(values.mean(axis=0) - [0, 0, 90]) < 4 * deviations / 20).all()
    assert values.std(axis=0) == pytest.approx(deviations, rel=0.15)
    assert np.abs(np.corrcoef(values.T) - np.eye(3)).max() < 0.2
    assert (
        drawn(vary={"poses": RANDOM["poses"] | {"ball": RANDOM["poses"]["brick"]}}) == values
    ).all()
    assert (drawn(vary={"poses": RANDOM["poses"]}, seed=1) != values).all()


def test_workers_that_are_killed_or_doubled_leave_the_same_bytes(farm):
    farm.job(frames=200, turntable=TURNTABLE, vary=RANDOM, outputs=["color", "depth"])
    farm.render(out="whole")
    chance = random.Random(19)
    for _ in range(20):
        with farm.start(f"--shard={chance.randrange(7)}/7") as worker:
            time.sleep(chance.uniform(0.03, 0.15))
            worker.kill()
        assert farm.files().items() <= farm.files("whole").items()
    with contextlib.ExitStack() as workers:
        started = [
            workers.enter_context(farm.start(f"--shard={i}/7")) for i in (0, 0, 1, 2, 3, 4, 5, 6)
        ]
    assert [worker.returncode for worker in started] == [0] * 8
    assert "Wrote 0 files" in farm.render("--shard=250/300")
    assert farm.files() == farm.files("whole")
    time.sleep(1)
    run("collect", farm.folder / "out", check=True)
    assert farm.manifest() == farm.manifest("whole")
    assert not list(farm.folder.rglob("*.part"))
    farm.render("--step=137", out="alone")
    assert farm.files("alone").items() < farm.files().items()


def test_a_rerun_redoes_only_what_is_missing_harmed_or_stale(farm):
    def steps(third):
        lines = [{"poses": {"ball": {"position": [x, 0, 0.3]}}} for x in (0, 0.1, third, 0.3, 0.4)]
        lines[3]["change"] = {
            "objects": [{"name": "floor", "material": {"base_color_texture": "red.png"}}]
        }
        (farm.folder / "steps.jsonl").write_text("\n".join(map(json.dumps, lines)))

    def redone():
        count = int(farm.render().split()[1])
        shutil.rmtree(farm.folder / "fresh", ignore_errors=True)
        farm.render(out="fresh")
        assert farm.files() == farm.files("fresh")
        return count

    steps(0.2)
    farm.job(steps="steps.jsonl")
    assert [redone(), redone()] == [5, 0]
    (farm.folder / "out/main/000000.color.png").unlink()
    (farm.folder / "out/main/000004.color.png").write_bytes(b"cut")
    incomplete = run("collect", farm.folder / "out")
    assert (incomplete.returncode, "2 of 5 frames" in incomplete.stderr) == (1, True)
    assert redone() == 2
    Image.new("RGB", (8, 4), "green").save(farm.folder / "red.png")
    assert redone() == 2
    steps(-0.5)
    assert redone() == 3  # An edit that does more than move things takes in all that went before.
    farm.write("scene.json", SCENE | {"settings": {"exposure": 2}})
    farm.render("--shard=0/2")
    assert "2 of 5 frames" in run("collect", farm.folder / "out").stderr
    assert redone() == 2


@pytest.mark.parametrize(
    ("shard", "variables", "frames"),
    [
        ("auto", {"ID": 2, "MIN": 1, "MAX": 3, "COUNT": 3}, [1, 4]),
        ("auto/4", {"ID": 2, "MIN": 0, "MAX": 2, "COUNT": 2}, [2]),
        ("auto/2", {"JOB_COMPLETION_INDEX": 1}, [1, 3, 5]),
        ("auto", {"ID": 2, "MIN": 0, "MAX": 2, "COUNT": 2}, "give auto/N"),
        ("auto/2", {"JOB_COMPLETION_INDEX": 2}, "in task 2"),
        ("auto", {}, "SLURM_ARRAY_TASK_ID"),
    ],
)
def test_the_shard_comes_from_the_scheduler(farm, shard, variables, frames):
    farm.job(frames=6)
    named = {
        key if "JOB" in key else f"SLURM_ARRAY_TASK_{key}": str(value)
        for key, value in variables.items()
    }
    result = run(*farm.command(f"--shard={shard}"), env=os.environ | named)
    if isinstance(frames, str):
        assert (result.returncode, frames in result.stderr) == (2, True)
    else:
        assert sorted(int(name[:6]) for name in farm.files()) == frames


def test_servers_share_the_frames_and_the_loss_of_one_loses_none(farm):
    farm.job(frames=150, turntable=TURNTABLE, vary={"poses": RANDOM["poses"]})
    farm.render("--size=320x240", out="whole")
    with serving() as (doomed, first, counting), serving() as (_, second, _):
        with farm.start("--size=320x240", "--server", first, "--server", second) as worker:
            eventually(lambda: metrics(counting)["frames_total"] > 10)
            doomed.kill()
        assert worker.returncode == 0
    assert farm.files() == farm.files("whole")
    assert run(*farm.command("--server", f"{first},{second}")).returncode == 1


# pycocotools warns of its own use of NumPy.
@pytest.mark.filterwarnings("ignore:__array__ implementation")
@pytest.mark.parametrize("instance", ["instance", "instance.png"])
def test_coco_annotations_match_the_labels(farm, instance):
    farm.job(
        frames=12,
        turntable=TURNTABLE,
        vary=RANDOM,
        outputs=["color", instance, "objects", "label"],
        categories={"toy": 1},
    )
    farm.render()
    out = farm.folder / "out"
    run("collect", out, check=True)
    coco = COCO(out / "annotations.json")
    assert {key: each["name"] for key, each in coco.cats.items()} == {1: "toy", 2: "brick"}
    assert len(coco.imgs) == 12
    for key, image in coco.imgs.items():
        expected = np.load(out / image["file_name"].replace("color.png", "label.npy"))
        annotations = coco.imgToAnns[key]
        assert (
            sum(coco.annToMask(each) * each["category_id"] for each in annotations) == expected
        ).all()
        for each in annotations:
            assert mask.area(each["segmentation"]) == each["area"]
            assert mask.toBbox(each["segmentation"]).tolist() == each["bbox"]


def test_a_contact_sheet_and_a_video_show_the_frames(farm):
    farm.job(frames=6, fps=12, vary={"change": {"settings": {"exposure": {"sweep": [0.05, 9]}}}})
    farm.render()
    out = farm.folder / "out"
    assert "needs ffmpeg" in run("collect", out, check=True, env={"PATH": "/none"}).stdout
    sheet = np.array(Image.open(out / "contact.jpg").convert("L"))
    assert (sheet[180, 130::260] > 150).tolist() == [False, True] * 2
    if not shutil.which("ffmpeg"):
        pytest.skip("the sheet is right; ./dev stress installs ffmpeg, for the video")
    run("collect", out, check=True)
    decoding = ["ffmpeg", "-i", out / "main.mp4", "-f", "rawvideo", "-pix_fmt", "gray", "-"]
    video = subprocess.run(decoding, capture_output=True, check=True)
    assert b"12 fps" in video.stderr
    assert (
        np.frombuffer(video.stdout, np.uint8).reshape(-1, 62, 80)[:, 55, 40] > 150
    ).tolist() == [False, True] * 6


def varying(**settings):
    return {"vary": {"change": {"settings": settings}}}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"frame": 3}, "line 3: unknown key 'frame'; did you mean 'frames'"),
        ({"frames": 0}, "line 3: frames: expected from 1"),
        ({"scene": "none.json"}, "none.json"),
        ({"turntable": {"name": "nobody"}}, "'nobody'"),
        ({"paths": {"main": {"keys": [{"time": 1}, {"time": 1}]}}}, "paths.main.keys[1].time"),
        ({"vary": {"add": {}}}, "unknown key 'add'"),
        (varying(exposure={"uniform": [1]}), "vary.change.settings.exposure: 'uniform' takes two"),
        (varying(exposure={"sweep": [1, -1]}), "at frame 1"),
        (varying(sweep=[{"exposure": 2}, {"quality": "high"}]), "must set the same fields"),
        (
            {"vary": {"change": {"cameras": [{"name": "main", "width": {"sweep": [9, 7]}}]}}},
            "size cannot vary",
        ),
    ],
)
def test_a_bad_job_exits_with_2_and_names_its_place(farm, fields, message):
    farm.job(**fields)
    result = run(*farm.command())
    assert result.returncode == 2
    assert message in result.stderr


def test_a_job_from_windows_reads_the_same(farm):
    farm.job(frames=2, vary=RANDOM)
    farm.render(out="clean")
    text = (farm.folder / "a.job.json").read_text().replace("\n", " // A note\r\n\r\n")
    (farm.folder / "A.JOB.JSON").write_bytes(codecs.BOM_UTF8 + text.encode())
    run("render", farm.folder / "A.JOB.JSON", "--out", farm.folder / "out", check=True)
    assert farm.files() == farm.files("clean")


@pytest.mark.parametrize("namer", ["step", "rule"])
@pytest.mark.parametrize("redone", [1, 2, 4])
def test_collect_finds_frames_made_from_two_versions_of_a_file(farm, namer, redone):
    sky = {"change": {"environment": {"map": "red.png"}}}
    steps = [{}, sky, {"no_frames": True}, {}, {"change": {"environment": {"map": "blue.png"}}}, {}]
    (farm.folder / "steps.jsonl").write_text("\n".join(map(json.dumps, steps)))
    farm.job(**{"steps": "steps.jsonl"} if namer == "step" else {"frames": 5, "vary": sky})
    farm.render()
    Image.new("RGB", (8, 4), "green").save(farm.folder / "red.png")
    farm.render("--step", str(redone))
    mixed = run("collect", farm.folder / "out")
    assert mixed.returncode == 1
    assert "different versions of" in mixed.stderr
    farm.render()
    run("collect", farm.folder / "out", check=True)

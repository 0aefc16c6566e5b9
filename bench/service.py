"""How the service behaves around the renderer: overhead, pipelining, sharing and scaling."""

import itertools
import threading
import time
from collections.abc import Iterator

import numpy as np

import farlight
from timing import cold_server, compare, milliseconds_since, timed_step
from workload import Json, Workload

Row = tuple[str, str]


def overhead(client: farlight.Client, workload: Workload) -> Iterator[Row]:
    formats = ("raw", "jpg", "png")
    with client.open(workload.path) as session:
        views = [{"outputs": [f"color.{name}"], "decode": name == "raw"} for name in formats]
        times = compare([(session, workload.steps(), view) for view in views])
    yield (
        "Round trip less draw: raw, JPEG, PNG",
        ", ".join(f"{t.service:.2f}" for t in times) + " ms",
    )


def pipelining(client: farlight.Client, workload: Workload) -> Iterator[Row]:
    """Round and round the steps for a few seconds, taking each frame's pixels."""
    camera, drawing = workload.camera(), []
    with client.open(workload.path) as session:
        session.render()
        start = time.perf_counter()
        steps = itertools.takewhile(
            lambda _: milliseconds_since(start) < 4000, itertools.cycle(workload.steps())
        )
        for frames in session.stream(steps, cameras=[camera]):
            assert frames[camera].color.size
            drawing.append(frames.timing.draw_ms + frames.timing.readback_ms)
        whole = milliseconds_since(start)
    rate = f"{1000 * len(drawing) / whole:.0f} a second"
    # A GPU works on two frames at once, so their times do not add up.
    share = "" if client.info().gpu else f", {100 * sum(drawing) / whole:.1f} % of the renderer's"
    yield "Pipelined", rate + share


def many_cameras(client: farlight.Client, workload: Workload) -> Iterator[Row]:
    """The sixteen ride on the main camera, each a little to the side and turned."""
    scene, main = workload.scene(), workload.camera()
    lens = scene["cameras"][0] | {"width": 128, "height": 128, "parent": main}
    offsets = [(i % 4 - 1.5, i // 4 - 1.5) for i in range(16)]
    rig = [
        lens
        | {
            "name": f"rig{i}",
            "pose": {"position": [x / 10, y / 10, 0], "rpy_deg": [3 * y, -3 * x, 0]},
        }
        for i, (x, y) in enumerate(offsets)
    ]
    steps = workload.steps()[:60]
    with (
        client.open(scene | {"cameras": scene["cameras"] + rig}) as many,
        client.open(scene) as one,
    ):
        small, large = compare(
            [
                (many, steps, {"cameras": [camera["name"] for camera in rig]}),
                (one, steps, {"cameras": [main], "size": (512, 512)}),
            ]
        )
    yield "Sixteen 128x128 cameras, to one 512x512", f"{small.round_trip / large.round_trip:.2f}x"


def run_together(
    sessions: list[farlight.Session], steps: list[Json], seconds: float
) -> list[float]:
    """Frames a second of each, in lockstep, each at its own place in the steps."""
    rates = [0.0] * len(sessions)

    def run(index: int) -> None:
        start, count = time.perf_counter(), 0
        while time.perf_counter() - start < seconds:
            timed_step(
                sessions[index], steps[(count + index * len(steps) // len(sessions)) % len(steps)]
            )
            count += 1
        rates[index] = count / (time.perf_counter() - start)

    threads = [threading.Thread(target=run, args=[i]) for i in range(len(sessions))]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return rates


def sharing(workload: Workload) -> Iterator[Row]:
    steps = workload.steps()
    with cold_server() as client:
        sessions = [client.open(workload.path)]
        compare([(sessions[0], steps, {})])
        memory = client.info().peak_memory_bytes
        start = time.perf_counter()
        sessions.append(client.open(workload.path))
        timed_step(sessions[1], steps[0])
        yield "First frame of a second session", f"{milliseconds_since(start):.0f} ms"
        sessions += [client.open(workload.path) for _ in range(6)]
        run_together(sessions, steps, 1)
        rounds = [
            (run_together(sessions[:1], steps, 4), run_together(sessions, steps, 4))
            for _ in range(3)
        ]
        alone, each = (np.mean(rates, axis=0) for rates in zip(*rounds, strict=True))
        yield "Eight sessions, to one: rate", f"{each.sum() / alone.sum():.2f}x"
        yield "Eight sessions, to one: memory", f"{client.info().peak_memory_bytes / memory:.2f}x"
        yield "Eight sessions: spread of shares", f"{100 * (each.max() / each.min() - 1):.0f} %"


def times_ten(things: list[Json], step: list[float]) -> list[Json]:
    """The things, and nine copies of them that ride on frames set ever farther apart."""
    copies = [
        thing | {"name": f"{thing['name']}#{i}", "parent": f"#{i}"}
        for i in range(1, 10)
        for thing in things
    ]
    frames = [
        {
            "name": f"#{i}",
            "pose": {
                "position": (np.array(step) * (i // 3 - 1, i % 3 - 1, 0) + step[2] * i).tolist()
            },
        }
        for i in range(1, 10)
    ]
    return things + copies + frames


def scaling(client: farlight.Client, workload: Workload, crowd: Workload) -> Iterator[Row]:
    def ratio(subject: Workload, change: Json, view: Json) -> str:
        scene, steps = subject.scene(), subject.steps()[:30]
        with client.open(scene) as plain, client.open(scene | change) as larger:
            before, after = compare([(plain, steps, {}), (larger, steps, view)])
        return f"{after.round_trip / before.round_trip:.1f}x"

    objects = crowd.scene()["objects"]
    yield (
        f"Ten times the objects ({10 * len(objects):,}, {crowd.name})",
        ratio(crowd, {"objects": times_ten(objects, [1.1, 1.1, 0.002])}, {}),
    )
    scene = workload.scene()
    lit = times_ten(scene["lights"], [0.15, 0.15, -0.005])
    yield (
        f"Ten times the lights ({len(lit) - 9})",
        ratio(workload, {"lights": lit[:-9], "objects": scene["objects"] + lit[-9:]}, {}),
    )
    yield "1920x1080, 6.75 times the pixels", ratio(workload, {}, {"size": (1920, 1080)})


def stillness(client: farlight.Client, workload: Workload) -> Iterator[Row]:
    """The camera is held at each of several places, since some views cost more than others."""
    steps, camera = workload.steps(), workload.camera()
    held = [
        {"poses": step["poses"] | {camera: steps[i - i % 10 + 5]["poses"][camera]}}
        for i, step in enumerate(steps[: len(steps) // 10 * 10])
    ]
    frozen = [steps[i - i % 10 + 5] for i in range(len(held))]
    with (
        client.open(workload.path) as a,
        client.open(workload.path) as b,
        client.open(workload.path) as c,
    ):
        moving, fixed, still = (
            t.round_trip for t in compare([(a, steps, {}), (b, held, {}), (c, frozen, {})])
        )
    yield (
        "Fixed camera; nothing changed; to all moving",
        f"{fixed / moving:.2f}x; {still / moving:.2f}x",
    )


def lenses(client: farlight.Client, workload: Workload) -> Iterator[Row]:
    """Each beside a pinhole that spans as wide an angle across the image."""

    def lens(focal: float, **distortion: list[float]) -> Json:
        intrinsics = {"fx": focal, "fy": focal, "cx": 319.5, "cy": 239.5}
        return {"intrinsics": intrinsics, "distortion": distortion}

    pairs = {
        "Barrel lens of 70 degrees": (lens(500, opencv=[-0.2, 0, 0, 0]), lens(455)),
        "Barrel lens of 120 degrees": (lens(234, opencv=[-0.28, 0.07, 0, 0]), lens(184.75)),
        "Fisheye of 120 degrees": (lens(305.6, fisheye=[0, 0, 0, 0]), lens(184.75)),
    }
    scene, steps = workload.scene(), workload.steps()[:60]
    for title, pair in pairs.items():
        cameras = [{"name": workload.camera(), **each} for each in pair]
        curved, plain = (client.open(scene | {"cameras": [camera]}) for camera in cameras)
        with curved, plain:
            sensed = {"outputs": ["color", "depth", "label"]}
            base, *times = compare(
                [(plain, steps, {}), (curved, steps, {}), (curved, steps, sensed)]
            )
        ratios = "; ".join(f"{each.round_trip / base.round_trip:.2f}x" for each in times)
        yield f"{title}: colour; with depth and label", ratios


def measure(workload: Workload, crowd: Workload) -> Iterator[Row]:
    """`crowd` is the scene whose objects are multiplied."""
    with cold_server() as client:
        for check in (overhead, pipelining, many_cameras, stillness, lenses):
            yield from check(client, workload)
        yield from scaling(client, workload, crowd)
    yield from sharing(workload)

"""Timing Farlight as its users meet it: from Python, over gRPC, until they hold the pixels."""

import contextlib
import os
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from unittest import mock

import farlight
from workload import Json


@contextlib.contextmanager
def cold_server() -> Iterator[farlight.Client]:
    """A private server with empty caches, the driver's shader cache included."""
    with tempfile.TemporaryDirectory() as cache:
        variables = ("FARLIGHT_CACHE", "MESA_SHADER_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH")
        folders = dict.fromkeys(variables, cache)
        with mock.patch.dict(os.environ, folders), farlight.connect() as client:
            yield client


def milliseconds_since(start: float) -> float:
    return 1000 * (time.perf_counter() - start)


@dataclass(frozen=True)
class Lockstep:
    """Medians, in milliseconds."""

    round_trip: float
    draw: float
    service: float
    """The round trip less the draw."""


def timed_step(
    session: farlight.Session, step: Json, decode: bool = True, **view: Any
) -> tuple[float, float]:
    """The round trip, and the part of it in which the server drew."""
    start = time.perf_counter()
    frames = session.render(step.get("poses"), **view)
    for frame in frames.values():
        for output in frame.outputs:
            getattr(frame, output.split(".")[0]) if decode else frame.encoded(output)
    return milliseconds_since(start), frames.timing.draw_ms + frames.timing.readback_ms


def compare(variants: Sequence[tuple[farlight.Session, Sequence[Json], Json]]) -> list[Lockstep]:
    """Times each (session, steps, view) in turns of ten steps, so noise falls on all alike."""
    times: list[list[tuple[float, float]]] = [[] for _ in variants]
    for first in range(0, max(len(steps) for _, steps, _ in variants), 10):
        for (session, steps, view), record in zip(variants, times, strict=True):
            record.extend(timed_step(session, step, **view) for step in steps[first : first + 10])
    return [
        Lockstep(
            statistics.median(whole for whole, _ in record),
            statistics.median(draw for _, draw in record),
            statistics.median(whole - draw for whole, draw in record),
        )
        for record in times
    ]

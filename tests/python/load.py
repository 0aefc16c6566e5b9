"""For the tests that put a server under stress."""

import contextlib
import os
import re
import threading
import time
from pathlib import Path

import grpc
import numpy as np
import pytest

import farlight
from conftest import eventually, metrics, serving, wall_scene
from farlight.v1 import service_pb2 as pb

# Times and growth are asserted only by ./dev stress, which also makes the runs long.
LONG = bool(os.environ.get("FARLIGHT_STRESS"))
long_run = pytest.mark.skipif(not LONG, reason="./dev stress runs it")
SERVICE = "farlight.v1.RenderService"
MB = 1 << 20


def figure(name, value, limit):
    if LONG:
        if name:
            print(f"\n{name}: {value:.4g} (limit {limit:.4g})")
        assert value < limit, name


@contextlib.contextmanager
def timed(name, limit):
    start = time.monotonic()
    yield
    figure(name, time.monotonic() - start, limit)


def status_of(process, key):
    return int(re.search(rf"{key}:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])


def megabytes(process, key="VmRSS"):
    return status_of(process, key) / 1024


def open_channel(address):
    options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
    return grpc.insecure_channel(address, options)


def start(channel, method, requests, **options):
    """Every kind of call is a stream on the wire."""
    output = pb.DESCRIPTOR.services_by_name["RenderService"].methods_by_name[method].output_type
    stub = channel.stream_stream(f"/{SERVICE}/{method}", None, getattr(pb, output.name).FromString)
    return stub((r if isinstance(r, bytes) else r.SerializeToString() for r in requests), **options)


def call(channel, method, *requests, **options):
    return list(start(channel, method, requests, **options))


@contextlib.contextmanager
def repeating(*works):
    """Calls each on a thread, again and again. Yields the list of each one's seconds."""
    stop, faults, times = threading.Event(), [], [[] for _ in works]

    def repeat(work, seconds):
        try:
            while not (stop.is_set() and seconds):
                began = time.monotonic()
                work()
                seconds.append(time.monotonic() - began)
        except BaseException as fault:
            faults.append(fault)

    threads = [
        threading.Thread(target=repeat, args=each) for each in zip(works, times, strict=True)
    ]
    for thread in threads:
        thread.start()
    try:
        yield times
    finally:
        stop.set()
        for thread in threads:
            thread.join()
    if faults:
        raise faults[0]


def p99(seconds):
    return np.percentile(seconds, 99)


class Watched:
    """A server in which a canary draws a known frame throughout."""

    def __init__(self, process, address, http, client):
        self.process, self.address, self.http, self.client = process, address, http, client
        self.canary = client.open(wall_scene())
        self.singing = threading.Lock()
        self.known = self.canary.render()["main"].color
        assert np.abs(self.known - [137, 187.5, 255]).max() < 1  # Its base colour, in sRGB.

    def sing(self):
        assert (self.canary.render()["main"].color == self.known).all()

    def sing_on(self):
        with self.singing:
            self.sing()
        time.sleep(0.01)

    def at_rest(self):
        """What it holds with no session open, once the device has been idle for a second."""
        with self.singing:
            self.canary.close()
            self.settles(sessions=0)
            time.sleep(1.5)
            descriptors = len(os.listdir(f"/proc/{self.process.pid}/fd"))
            counted = metrics(self.http)  # After, as its connection takes a moment to close.
            self.canary = self.client.open(wall_scene())
        return {
            "descriptors": descriptors,
            "GL objects": counted["gl_objects"],
            "series": len(counted),
        }

    def settles(self, **gauges):
        eventually(lambda: all(metrics(self.http)[name] <= most for name, most in gauges.items()))


@contextlib.contextmanager
def watched(*options, **launch):
    with (
        serving("--log-level=warn", *options, **launch) as started,
        farlight.connect(started[1], reconnect_s=0) as client,
    ):
        server = Watched(*started, client)
        with repeating(server.sing_on):
            yield server
        server.sing()
    assert server.process.returncode == 0

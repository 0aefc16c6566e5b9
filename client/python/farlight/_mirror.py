"""A session that follows a scene which an adapter describes anew for each frame."""

import atexit
import functools
import hashlib
import itertools
import shutil
import tempfile
import threading
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from ._client import Client, connect
from ._frames import Frame
from ._session import Session

type Fields = dict[str, Any]
type Matrix = npt.NDArray[np.float64]

_CAMERAS = 16
_starting = threading.Lock()


@functools.cache
def _private_client() -> Client:
    client = connect()
    atexit.register(client.close)
    return client


@functools.cache
def _scratch() -> Path:
    folder = tempfile.mkdtemp(prefix="farlight-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def stored(name: str, data: bytes, beside: Mapping[str, bytes] | None = None) -> str:
    """The path of a file with these contents, which lasts as long as the process.

    Files `beside` it may lie up to eight folders higher.
    """
    files = {**(beside or {}), name: data}
    digest = hashlib.sha256()
    for each in sorted(files):
        digest.update(each.encode() + hashlib.sha256(files[each]).digest())
    root = _scratch().resolve() / digest.hexdigest()[:16]
    folder = root.joinpath(*"12345678") if beside else root
    with _starting:
        for each, contents in files.items():
            path = (folder / each).resolve()
            if path.is_relative_to(root) and not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(contents)
    return str(folder / name)


class Mirror:
    """It opens its session for the first frame, and from then on sends only what has changed."""

    def __init__(self, client: Client | None, scene: Mapping[str, Any], name: str) -> None:
        self._client = client
        self._scene = scene
        self._name = name
        self._session: Session | None = None
        self._sent: dict[str, tuple[str, Fields]] = {}
        self._sent_poses: dict[str, bytes] = {}
        self._cameras: dict[str, Fields] = {}
        self._turns = itertools.count()

    @property
    def session(self) -> Session:
        if self._session is None:
            with _starting:
                client = self._client or _private_client()
            self._session = client.open(self._scene, name=self._name)
            weakref.finalize(self, self._session.close).atexit = False
        return self._session

    def close(self) -> None:
        if self._session is not None:
            self._session.close()

    def draw(
        self,
        things: Mapping[str, tuple[str, Fields]],
        poses: Mapping[str, Matrix],
        camera: Fields,
        output: str,
        vertices: Mapping[str, Any] | None = None,
    ) -> Frame:
        """`things` has the list that each belongs to, and its fields. The camera is at "camera"."""
        # The last few are kept, so that taking turns between them edits nothing.
        if camera not in self._cameras.values():
            self._cameras[f"camera {next(self._turns) % _CAMERAS}"] = camera
        chosen = next(name for name, fields in self._cameras.items() if fields == camera)
        cameras = {
            name: ("cameras", fields | {"parent": "camera"})
            for name, fields in self._cameras.items()
        }
        things = {**things, **cameras, "camera": ("objects", {})}
        add: dict[str, list[Fields]] = {}
        stale = {name for name, sent in self._sent.items() if things.get(name) != sent}
        for name in stale | (things.keys() - self._sent.keys()):
            self._sent_poses.pop(name, None)
            if name in things:
                add.setdefault(things[name][0], []).append({"name": name, **things[name][1]})
        moved = {n: pose for n, pose in poses.items() if self._sent_poses.get(n) != pose.tobytes()}
        try:
            frames = self.session.render(
                moved,
                add=add,
                remove=list(stale),
                vertices=vertices,
                outputs=[output],
                cameras=[chosen],
            )
        except BaseException:
            self.close()  # The edit may or may not have been made, so the next frame starts afresh.
            self._session, self._sent, self._sent_poses = None, {}, {}
            raise
        self._sent = dict(things)
        self._sent_poses |= {name: pose.tobytes() for name, pose in moved.items()}
        return frames[chosen]

"""A connection to a server."""

import contextlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

lazy from PIL import Image

from . import _compare, _recording, _requests
from ._connection import Connection, Tls
from ._errors import InvalidInputError
from ._files import offer_scene_file, with_files
from ._frames import Frames
from ._private_server import PrivateServer
from ._requests import Pose, ViewOptions
from ._session import Session
from ._steps import StepStream
from .v1 import service_pb2 as pb

type Scene = str | os.PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True)
class Device:
    index: int
    uuid: str
    renderer: str
    gpu: bool
    sessions: int


@dataclass(frozen=True)
class ServerInfo:
    version: str
    renderer: str
    """OpenGL's name for the first device."""
    gpu: bool
    open_sessions: int
    peak_memory_bytes: int
    devices: list[Device]


def _source(scene: Scene) -> tuple[pb.SceneSource, Path]:
    """The scene, and the folder that its paths start from."""
    if isinstance(scene, Mapping):
        return pb.SceneSource(json=_requests.scene_json(scene)), Path()
    return offer_scene_file(Path(scene)), Path(scene).parent


class Client:
    """Made by `connect`. It uploads the files that scenes name. Thread-safe."""

    def __init__(
        self,
        address: str | None = None,
        *,
        token: str | None = None,
        tls: Tls = False,
        reconnect_s: float = 60,
    ) -> None:
        self._server = None
        if token is None:
            token = os.environ.get("FARLIGHT_TOKEN", "")
        if address is None:
            self._server = PrivateServer()
            address, token, tls, reconnect_s = self._server.address, "", False, 0
        self.address: str = address
        self._connection = Connection(address, token, tls, reconnect_s)
        self._sessions: set[Session] = set()
        try:
            self.info()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes its sessions, and stops the server if that is private."""
        with contextlib.ExitStack() as closing:
            if self._server:
                closing.callback(self._server.close)
            closing.callback(self._connection.close)
            for session in list(self._sessions):
                closing.callback(session.close)

    def info(self) -> ServerInfo:
        info = self._connection.info()
        return ServerInfo(
            info.version,
            info.renderer,
            info.gpu,
            info.open_sessions,
            info.peak_memory_bytes,
            [Device(d.index, d.uuid, d.renderer, d.gpu, d.sessions) for d in info.devices],
        )

    def open(
        self, scene: Scene, *, record: str | os.PathLike[str] | None = None, name: str = ""
    ) -> Session:
        """Opens a scene or model file, or a dict shaped like a scene, which may hold NumPy arrays.

        `record` is a folder that gets the scene and all its steps when the session closes.
        `name` is what the viewer calls it.
        """
        recording = None if record is None else _recording.claim(Path(record))
        source, folder = _source(scene)
        request = pb.OpenSessionRequest(scene=source, record=record is not None, name=name)
        connection = self._connection.pinned()
        return Session(
            connection, StepStream(connection, request, folder), self._sessions, recording
        )

    def render(
        self, scene: Scene, poses: Mapping[str, Pose] | None = None, **view: Unpack[ViewOptions]
    ) -> Frames:
        """Draws a scene once, and keeps no session."""
        source, folder = _source(scene)
        step = pb.StepRequest(views=_requests.views(view), **_requests.edit_fields(poses))
        request = pb.RenderRequest(step=step, scene=source)
        connection = self._connection.pinned()
        return Frames(
            with_files(connection, request.scene.files, folder, lambda: connection.render(request))
        )

    def compare(
        self,
        scene: Mapping[str, Any],
        variants: Mapping[str, Mapping[str, Any]],
        *,
        columns: int = 4,
        **view: Unpack[ViewOptions],
    ) -> Image.Image:
        """A sheet with a captioned picture of each variant, from the first camera and output.

        A variant's keys replace the scene's, and None removes one; but settings are merged.
        """
        if not variants or columns < 1:
            raise InvalidInputError("compare needs a variant, and a column")
        output = (_requests.names(view.get("outputs", ())) or ["color"])[0].partition(".")[0]
        pictures = {}
        for caption, changes in variants.items():
            frame = next(iter(self.render(_compare.changed(scene, changes), **view).values()))
            pictures[caption] = frame.preview(output)
        return _compare.sheet(pictures, columns)


def connect(
    address: str | None = None,
    *,
    token: str | None = None,
    tls: Tls = False,
    reconnect_s: float = 60,
) -> Client:
    """Connects to the server at "host:port" or, with no address, starts a private one.

    `token` defaults to $FARLIGHT_TOKEN. `tls` is True, or a PEM file of certificates to trust.
    A session whose server goes tries for `reconnect_s` seconds to rebuild itself.
    """
    return Client(address, token=token, tls=tls, reconnect_s=reconnect_s)

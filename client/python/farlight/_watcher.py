"""A live view of a session."""

import itertools
from typing import Unpack

from . import _requests
from ._connection import Connection, RenderingStream
from ._errors import InvalidInputError
from ._frames import Frames
from ._requests import Pose, ViewOptions
from .v1 import service_pb2 as pb


class Watcher:
    """Made by `Session.watch`. Iterate to get frames whenever the view or the scene changes.

    A slow reader gets fewer frames, and is never more than two behind. Iteration ends when the
    watcher or the session is closed. Any thread may call `show`.
    """

    def __init__(self, connection: Connection, session: str) -> None:
        self._stream = RenderingStream(connection, "Watch")
        self._stream.send(pb.WatchRequest(session=session))
        self._sequences = itertools.count(1)
        self._received = 0

    def __enter__(self) -> Watcher:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._stream.close()

    def show(self, pose: Pose | None = None, **view: Unpack[ViewOptions]) -> int:
        """Replaces the view, and returns the `sequence` that its frames will carry.

        `pose` looks from that place in the world, without moving the scene's camera.
        """
        views = _requests.views(view, pose)
        if len(views) > 1:
            raise InvalidInputError("cameras: a watcher shows one camera, or all of them")
        sequence = next(self._sequences)
        self._stream.send(pb.WatchRequest(view=views[0], sequence=sequence))
        return sequence

    def __iter__(self) -> Watcher:
        return self

    def __next__(self) -> Frames:
        self._stream.send(pb.WatchRequest(acknowledged=self._received))
        rendering = self._stream.receive()
        if rendering is None:
            raise StopIteration
        self._received += 1
        return Frames(rendering)

"""A session's Step stream, with each answer matched to its request.

It notes each edit that was made. If the server goes, it rebuilds the session on the next one, and
asks again for what was not answered.
"""

import contextlib
import threading
import time
from pathlib import Path

import grpc

from ._connection import Connection, RenderingStream
from ._errors import Error, UnavailableError, error_for
from ._files import with_files
from .v1 import service_pb2 as pb

# A step that ends each server that it meets must not go on for ever.
_TRIES = 3
_UNAVAILABLE = grpc.StatusCode.UNAVAILABLE.value[0]


class StepStream:
    """Thread-safe. An answer that no one waits for any more, after Ctrl-C say, is dropped."""

    def __init__(
        self, connection: Connection, opening: pb.OpenSessionRequest, folder: Path
    ) -> None:
        self._connection = connection
        self._opening = opening
        self._folder = folder.absolute()
        self._sending = threading.Lock()
        self._receiving = threading.Lock()
        self._closed = False
        self._sequence = 0
        self._unanswered: dict[int, pb.StepRequest] = {}
        self._answers: dict[int, pb.Rendering | None] = {}
        # A run of edits that only move things is one entry.
        self._made: list[tuple[pb.StepRequest, Path]] = []
        self._open(stacklevel=5)

    def _open(self, stacklevel: int | None) -> None:
        self.opened = with_files(
            self._connection,
            self._opening.scene.files,
            self._folder,
            lambda: self._connection.call("OpenSession", self._opening, pb.OpenSessionResponse),
            stacklevel,
        )
        self._stream = RenderingStream(self._connection, "Step")
        # Ties the stream to the session, which then cannot expire.
        self._repeat(pb.StepRequest(no_frames=True), self._folder)

    def _read(self) -> pb.Rendering:
        rendering = self._stream.receive()
        if rendering is None:
            raise UnavailableError("the session is closed, or the server has stopped")
        if rendering.error.code == _UNAVAILABLE:
            raise UnavailableError(rendering.error.message)
        return rendering

    def _repeat(self, edit: pb.StepRequest, folder: Path) -> None:
        def exchange() -> pb.Rendering:
            self._stream.send(edit)
            return self._read()

        edit.session = self.opened.session
        if (error := with_files(self._connection, edit.files, folder, exchange, None).error).code:
            raise error_for(error.code, f"the session could not be rebuilt: {error.message}")

    def _rebuild(self) -> None:
        deadline = time.monotonic() + self._connection.reconnect_s
        with self._sending:
            while True:
                try:
                    self.end_session()
                    self._connection.repin()
                    self._open(stacklevel=None)
                    for edit, folder in self._made:
                        self._repeat(edit, folder)
                    break
                except BaseException as error:
                    self._stream.close()  # No step may reach a scene that is half built.
                    if (
                        not isinstance(error, UnavailableError)
                        or self._closed
                        or time.monotonic() > deadline
                    ):
                        raise
                    time.sleep(0.1)
            for request in self._unanswered.values():
                request.session = self.opened.session
                self._stream.send(request)

    def _note(self, request: pb.StepRequest) -> None:
        if not self._connection.reconnect_s:
            return
        if (
            not request.HasField("edit_json")
            and self._made
            and not self._made[-1][0].HasField("edit_json")
        ):
            self._made[-1][0].edit.MergeFrom(request.edit)
            return
        edit = pb.StepRequest()
        edit.CopyFrom(request)
        edit.no_frames = True
        edit.ClearField("views")
        self._made.append((edit, Path().absolute()))

    def _next(self) -> pb.Rendering:
        # The server's recording would be lost.
        recovers = self._connection.reconnect_s > 0 and not self._opening.record
        for _ in range(_TRIES if recovers else 0):
            try:
                return self._read()
            except UnavailableError:
                if self._closed:
                    raise
            self._rebuild()
        return self._read()

    def send(self, request: pb.StepRequest) -> int:
        """Returns the sequence number, which must be passed to `receive` or `abandon`."""
        with self._sending:
            request.session = self.opened.session
            request.sequence = self._sequence
            self._sequence += 1
            self._answers[request.sequence] = None
            self._unanswered[request.sequence] = request
            self._stream.send(request)
            return request.sequence

    def receive(self, sequence: int) -> pb.Rendering:
        try:
            with self._receiving:
                while (answer := self._answers[sequence]) is None:
                    rendering = self._next()
                    request = self._unanswered.pop(rendering.sequence, None)
                    if request is not None and rendering.scene_version:
                        self._note(request)
                    if rendering.sequence in self._answers:
                        self._answers[rendering.sequence] = rendering
                return answer
        except KeyboardInterrupt:
            self._cancel(sequence)
            raise
        except Error:
            self._unanswered.pop(sequence, None)
            raise
        finally:
            self.abandon(sequence)

    def _cancel(self, sequence: int) -> None:
        """Stops a long trace, unless other steps share the stream. Its edit may have been made."""
        with self._sending:
            if list(self._unanswered) != [sequence]:
                return
            request = self._unanswered.pop(sequence)
            self._stream.close()
            self._stream = RenderingStream(self._connection, "Step")
            if not request.HasField("edit_json"):
                self._note(request)
        self.abandon(self.send(pb.StepRequest(no_frames=True)))

    def abandon(self, sequence: int) -> None:
        self._answers.pop(sequence, None)

    def exchange(self, request: pb.StepRequest) -> pb.Rendering:
        return self.receive(self.send(request))

    def live_id(self) -> str:
        """The session's id, once it has been rebuilt if it had to be."""
        if not self._unanswered and not self._closed:
            self.exchange(pb.StepRequest(no_frames=True))
        return self.opened.session

    def close(self) -> None:
        self._closed = True
        self._stream.close()

    def end_session(self) -> None:
        self._stream.close()
        request = pb.CloseSessionRequest(session=self.opened.session)
        # If the server is out of reach, the lease ends the session.
        with contextlib.suppress(Error):
            self._connection.call("CloseSession", request, pb.CloseSessionResponse, timeout=5)

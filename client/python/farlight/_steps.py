"""A session's Step stream, with each answer matched to its request."""

import threading

from ._connection import Connection, RenderingStream
from ._errors import UnavailableError
from .v1 import service_pb2 as pb


class StepStream:
    """Thread-safe. An answer that no one waits for any more, after Ctrl-C say, is dropped."""

    def __init__(self, connection: Connection, session: str) -> None:
        self._connection = connection
        self._stream = RenderingStream(connection, "Step")
        self._session = session
        self._sending = threading.Lock()
        self._receiving = threading.Lock()
        self._sequence = 0
        self._answers: dict[int, pb.Rendering | None] = {}
        # Ties the stream to the session, which then cannot expire.
        self.exchange(pb.StepRequest(no_frames=True))

    def send(self, request: pb.StepRequest) -> int:
        """Returns the sequence number, which must be passed to `receive` or `abandon`."""
        with self._sending:
            request.session = self._session
            request.sequence = self._sequence
            self._sequence += 1
            self._answers[request.sequence] = None
            self._stream.send(request)
            return request.sequence

    def receive(self, sequence: int) -> pb.Rendering:
        try:
            with self._receiving:
                while (answer := self._answers[sequence]) is None:
                    rendering = self._stream.receive()
                    if rendering is None:
                        raise UnavailableError("the session is closed, or the server has stopped")
                    if rendering.sequence in self._answers:
                        self._answers[rendering.sequence] = rendering
                return answer
        except KeyboardInterrupt:
            self._cancel(sequence)
            raise
        finally:
            self.abandon(sequence)

    def _cancel(self, sequence: int) -> None:
        """Stops a long trace, unless other steps share the stream. Its edit may have been made."""
        with self._sending:
            if list(self._answers) != [sequence]:
                return
            self._stream.close()
            self._stream = RenderingStream(self._connection, "Step")
        self.abandon(self.send(pb.StepRequest(no_frames=True)))

    def abandon(self, sequence: int) -> None:
        self._answers.pop(sequence, None)

    def exchange(self, request: pb.StepRequest) -> pb.Rendering:
        return self.receive(self.send(request))

    def close(self) -> None:
        self._stream.close()

"""The gRPC calls, with their failures turned into our exceptions."""

import copy
import os
import queue
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import grpc
import numpy as np
from google.protobuf.message import Message

from ._errors import Error, InvalidInputError, UnavailableError, error_for
from .v1 import service_pb2 as pb

type Tls = bool | str | os.PathLike[str]

_SERVICE = "/farlight.v1.RenderService/"
_OPTIONS = [
    # A proxy that is set for the web would get the traffic to a render server too.
    ("grpc.enable_http_proxy", 0),
    # An image in one HTTP/2 frame, not one for each 16 KiB.
    ("grpc.http2.max_frame_size", 4 << 20),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # Pings find a server that has frozen or vanished.
    ("grpc.keepalive_time_ms", 20_000),
    ("grpc.keepalive_timeout_ms", 20_000),
    ("grpc.http2.ping_timeout_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
]


# Once it has freed a block this large, glibc stops handing each frame's buffers back to the system,
# which would have to fault their pages in again.
np.empty(16 << 20, np.uint8)


def _serialize(message: Message) -> bytes:
    return message.SerializeToString()


class Connection:
    def __init__(self, address: str, token: str, tls: Tls, reconnect_s: float) -> None:
        if not re.fullmatch("[!-~]*", token):
            raise InvalidInputError("a token must be ASCII with no spaces")
        self.address = address
        self.token = token
        self.tls = bool(tls)
        self.reconnect_s = reconnect_s
        self._signature = (("authorization", f"Bearer {token}"),) if token else ()
        self._metadata: tuple[tuple[str, str], ...] = self._signature
        if tls:
            trusted = None if tls is True else Path(tls).read_bytes()
            self._channel = grpc.secure_channel(
                address, grpc.ssl_channel_credentials(trusted), _OPTIONS
            )
        else:
            self._channel = grpc.insecure_channel(address, _OPTIONS)

    def close(self) -> None:
        self._channel.close()

    def info(self) -> pb.ServerInfo:
        return self.call("GetServerInfo", pb.GetServerInfoRequest(), pb.ServerInfo)

    def pinned(self) -> Connection:
        """A copy that keeps to one server, if a load balancer stands before several."""
        pinned = copy.copy(self)
        pinned.repin()
        return pinned

    def repin(self) -> None:
        """Lets the balancer choose again."""
        self._metadata = self._signature
        if node := self.info().node:
            self._metadata = (*self._signature, ("farlight-node", node))

    def translate(self, error: grpc.RpcError) -> Error:
        # The server never says UNKNOWN, but a proxy that has lost it may.
        if error.code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.UNKNOWN):
            return UnavailableError(
                f"no answer from the server at {self.address}: {error.details()}"
            )
        return error_for(error.code().value[0], error.details() or "")

    def call[Response: Message](
        self, method: str, request: Message, response: type[Response], timeout: float | None = None
    ) -> Response:
        stub = self._channel.unary_unary(_SERVICE + method, _serialize, response.FromString)
        try:
            result: Response = stub(request, timeout=timeout, metadata=self._metadata)
        except grpc.RpcError as error:
            raise self.translate(error) from None
        return result

    def upload(self, pieces: Iterator[pb.UploadRequest]) -> None:
        stub = self._channel.stream_unary(
            _SERVICE + "Upload", _serialize, pb.UploadResponse.FromString
        )
        try:
            stub(pieces, metadata=self._metadata)
        except grpc.RpcError as error:
            raise self.translate(error) from None

    def read[Response: Message](
        self, method: str, request: Message, response: type[Response]
    ) -> Iterator[Response]:
        stub = self._channel.unary_stream(_SERVICE + method, _serialize, response.FromString)
        call = stub(request, metadata=self._metadata)
        try:
            yield from call
        except grpc.RpcError as error:
            raise self.translate(error) from None
        finally:
            call.cancel()

    def render(self, request: pb.RenderRequest) -> pb.Rendering:
        (rendering,) = _joined(self.read("Render", request, pb.Rendering))
        return rendering

    def start_stream(self, method: str, requests: Iterator[Message]) -> Any:
        stub = self._channel.stream_stream(_SERVICE + method, _serialize, pb.Rendering.FromString)
        return stub(requests, metadata=self._metadata)


def _joined(messages: Iterable[pb.Rendering]) -> Iterator[pb.Rendering]:
    """Puts each rendering's chunks back into its images."""
    head = None
    chunks: dict[tuple[int, int], list[bytes]] = {}
    for message in messages:
        if not message.HasField("chunk"):
            head, chunks = message, {}
        else:
            chunk = message.chunk
            chunks.setdefault((chunk.frame, chunk.image), []).append(chunk.data)
        if head is not None and not message.continued:
            for (frame, image), pieces in chunks.items():
                head.frames[frame].images[image].data = b"".join(pieces)
            yield head


class RenderingStream:
    """A Step or Watch call."""

    def __init__(self, connection: Connection, method: str) -> None:
        self._connection = connection
        self._requests: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._call = connection.start_stream(method, iter(self._requests.get, None))

    def send(self, request: Message) -> None:
        self._requests.put(request)

    def receive(self) -> pb.Rendering | None:
        """The next rendering, or None if the call was ended or cancelled."""
        try:
            return next(_joined(self._call), None)
        except grpc.RpcError as error:
            # A step's own faults are answers, so INTERNAL is a proxy that has lost the server.
            if error.code() in (grpc.StatusCode.CANCELLED, grpc.StatusCode.INTERNAL):
                return None
            raise self._connection.translate(error) from None

    def close(self) -> None:
        self._requests.put(None)
        self._call.cancel()

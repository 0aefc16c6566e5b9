"""Gives the server the files that it asks for. The client never parses them."""

import hashlib
import os
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from google.protobuf.internal.containers import MessageMap

from ._connection import Connection
from ._errors import Error, NotFoundError
from .v1 import service_pb2 as pb

# A server, or a file that it parses, can ask for any path. Only these kinds of file are sent.
_ASSET_TYPES = {".bin", ".glb", ".glbin", ".glbuf", ".gltf", ".hdr", ".jpeg", ".jpg", ".png"}
_PIECE_BYTES = 1 << 20

Response = TypeVar("Response", pb.OpenSessionResponse, pb.UpdateResponse, pb.Rendering)


def _pieces(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while piece := file.read(_PIECE_BYTES):
            yield piece


def _describe(path: Path) -> pb.File:
    digest = hashlib.sha256()
    try:
        if path.exists() and not path.is_file():
            return pb.File(error="Not a regular file")
        for piece in _pieces(path):
            digest.update(piece)
    except OSError as error:
        return pb.File(error=error.strerror or str(error))
    return pb.File(digest=digest.hexdigest())


def _upload_requests(digest: str, path: Path) -> Iterator[pb.UploadRequest]:
    yield pb.UploadRequest(digest=digest)
    for piece in _pieces(path):
        yield pb.UploadRequest(data=piece)


def offer_scene_file(path: Path) -> pb.SceneSource:
    """Offers a file that the user named, whatever its name ends in."""
    file = _describe(path)
    if file.error:
        raise NotFoundError(f"cannot read {os.fspath(path)!r}: {file.error}")
    return pb.SceneSource(path=path.name, files={path.name: file})


def with_files(
    connection: Connection,
    files: "MessageMap[str, pb.File]",
    folder: Path,
    call: Callable[[], Response],
) -> Response:
    """Repeats `call`, which must send `files`, until its response needs no more of them."""
    while (response := call()).HasField("needs"):
        for name in response.needs.paths:
            if Path(name).suffix.lower() in _ASSET_TYPES:
                files[name].CopyFrom(_describe(folder / name))
            else:
                files[name].error = "only glTF, .bin, PNG, JPEG and HDR files are uploaded"
        offered = {file.digest: name for name, file in files.items() if file.digest}
        for digest in response.needs.digests:
            if digest not in offered:
                raise Error("the server asked for a file that was not offered")
            connection.upload(_upload_requests(digest, folder / offered[digest]))
    for warning in response.warnings:
        warnings.warn(warning, stacklevel=3)
    return response

"""Gives the server the files that it asks for. The client never parses them."""

import hashlib
import os
import re
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

from google.protobuf.internal.containers import MessageMap

from ._connection import Connection
from ._errors import Error, NotFoundError
from .v1 import service_pb2 as pb

# A server, or a file that it parses, can ask for any path. Only these kinds of file are sent.
_ASSET_TYPES = {
    *(".bin", ".dae", ".glb", ".glbin", ".glbuf", ".gltf", ".mtl", ".obj", ".ply", ".stl"),
    *(".ies", ".ldt"),
    *(".exr", ".hdr", ".jpeg", ".jpg", ".png", ".tga", ".webp"),
}
# Other YAML files often hold secrets, so one is sent only if it has a camera matrix.
_CAMERA_MATRIX = re.compile(rb"^\W{0,8}(camera[_ ]?matrix|k|mtx)\W?:", re.IGNORECASE | re.MULTILINE)
_PIECE_BYTES = 1 << 20


def _pieces(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while piece := file.read(_PIECE_BYTES):
            yield piece


def _in_any_case(path: Path) -> Path:
    """Models made on Windows or macOS often name their files in another letter case."""
    if not path.name or os.path.exists(path):
        return path
    folder = _in_any_case(path.parent)
    try:
        alike = [entry for entry in folder.iterdir() if entry.name.lower() == path.name.lower()]
    except OSError:
        alike = []
    return alike[0] if len(alike) == 1 else folder / path.name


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


def _offer(path: Path) -> pb.File:
    if path.suffix.lower() in _ASSET_TYPES:
        return _describe(path)
    if path.suffix.lower() not in (".yaml", ".yml"):
        return pb.File(error="only models, their parts, images and calibrations are uploaded")
    file = _describe(path)
    if file.digest and not _CAMERA_MATRIX.search(next(_pieces(path), b"")):
        file.error = "it has no camera_matrix or K in UTF-8 text, so it is not uploaded"
    return file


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


def with_files[Response: (pb.OpenSessionResponse, pb.UpdateResponse, pb.Rendering)](
    connection: Connection,
    files: MessageMap[str, pb.File],
    folder: Path,
    call: Callable[[], Response],
    stacklevel: int | None = 3,
) -> Response:
    """Repeats `call`, which must send `files`, until its response needs no more of them."""
    while (response := call()).HasField("needs"):
        for name in response.needs.paths:
            files[name].CopyFrom(_offer(_in_any_case(folder / name)))
        offered = {file.digest: name for name, file in files.items() if file.digest}
        for digest in response.needs.digests:
            if digest not in offered:
                raise Error("the server asked for a file that was not offered")
            connection.upload(_upload_requests(digest, _in_any_case(folder / offered[digest])))
    for warning in response.warnings if stacklevel else ():
        warnings.warn(warning, stacklevel=stacklevel or 0)
    return response

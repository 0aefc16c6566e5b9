"""Fetches a session's recording."""

import itertools
from pathlib import Path

from ._connection import Connection
from ._errors import Error, InvalidInputError
from .v1 import service_pb2 as pb

_TOP_FILES = ("scene.json", "scene.steps.jsonl")


def claim(folder: Path) -> Path:
    """Makes the folder before any step is taken. It must not hold a scene that would be lost."""
    for name in _TOP_FILES:
        if (folder / name).exists():
            raise InvalidInputError(f"record: {folder / name} exists; choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    return folder.absolute()


def save(connection: Connection, session: str, folder: Path) -> None:
    request = pb.GetRecordingRequest(session=session)
    pieces = connection.read("GetRecording", request, pb.RecordingPiece)
    for name, parts in itertools.groupby(pieces, lambda piece: piece.path):
        if name not in _TOP_FILES and (not name.startswith("assets/") or ".." in Path(name).parts):
            raise Error(f"the server sent {name!r}, which is no part of a recording")
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(path.name + ".partial")
        with partial.open("wb") as file:
            file.writelines(part.data for part in parts)
        partial.replace(path)

"""The link between a script and the viewer."""

from collections.abc import Iterator
from urllib.parse import quote

import numpy as np
import numpy.typing as npt

from . import _requests
from ._connection import Connection
from ._errors import NotFoundError, UnavailableError
from ._frames import matrix_of
from ._requests import Pose
from .v1 import service_pb2 as pb


def viewer_url(connection: Connection, session: str) -> str:
    info = connection.info()
    if not info.http_address:
        raise UnavailableError("the server has no viewer: it runs with --http off")
    host, _, port = info.http_address.rpartition(":")
    if host in ("0.0.0.0", "[::]") or connection.tls:
        host = connection.address.rpartition(":")[0]
    token = f"token/{quote(connection.token)}/" if connection.token else ""
    base = info.public_url or f"{'https' if connection.tls else 'http'}://{host}:{port}/"
    return f"{base}{token}?session={session}"


def get(connection: Connection, session: str) -> npt.NDArray[np.float64] | None:
    request = pb.GetTrackedCameraRequest(session=session)
    tracked = connection.call("GetTrackedCamera", request, pb.TrackedCamera)
    return matrix_of(tracked.pose) if tracked.HasField("pose") else None


def follow(connection: Connection, session: str) -> Iterator[npt.NDArray[np.float64]]:
    """Each pose is asked for anew, so that a slow reader gets the newest and not a backlog."""
    request = pb.GetTrackedCameraRequest(session=session)
    last = None
    for _ in connection.read("FollowTrackedCamera", request, pb.TrackedCamera):
        try:
            pose = get(connection, session)
        except NotFoundError:
            return
        if pose is not None and (last is None or (pose != last).any()):
            yield (last := pose).copy()


def put(connection: Connection, session: str, pose: Pose, fov_y_deg: float | None) -> None:
    request = pb.SetTrackedCameraRequest(
        session=session, pose=_requests.pose_message(pose), fov_y_deg=fov_y_deg
    )
    connection.call("SetTrackedCamera", request, pb.TrackedCamera)

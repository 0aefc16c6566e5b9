"""Client for the Farlight render service.

with farlight.connect() as client, client.open("scene.json") as session:
    frames = session.render(poses={"main": pose}, outputs=["color", "depth"])
    frames["main"].color  # uint8, height x width x 3
"""

from ._client import Client, Device, ServerInfo, connect
from ._errors import (
    AuthenticationError,
    Error,
    InvalidInputError,
    LimitError,
    NotFoundError,
    UnavailableError,
)
from ._frames import Frame, Frames, SeenObject, Timing
from ._lens import Intrinsics
from ._reports import LightReport, ModelReport
from ._requests import Pose, ViewOptions
from ._session import Session
from ._urdf import Robot
from ._watcher import Watcher

__all__ = [
    "AuthenticationError",
    "Client",
    "Device",
    "Error",
    "Frame",
    "Frames",
    "Intrinsics",
    "InvalidInputError",
    "LightReport",
    "LimitError",
    "ModelReport",
    "NotFoundError",
    "Pose",
    "Robot",
    "SeenObject",
    "ServerInfo",
    "Session",
    "Timing",
    "UnavailableError",
    "ViewOptions",
    "Watcher",
    "connect",
]

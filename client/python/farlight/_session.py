"""A scene on the server."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack, cast

import numpy as np
import numpy.typing as npt

from . import _recording, _requests, _tracking
from ._connection import Connection
from ._errors import InvalidInputError
from ._files import with_files
from ._frames import Frames
from ._reports import LightReport, ModelReport, read_reports
from ._requests import Pose, Vertices, ViewOptions
from ._steps import StepStream
from ._watcher import Watcher
from .v1 import service_pb2 as pb

_STEPS_IN_FLIGHT = 4
_EDIT_KEYS = {"poses", "vertices", "add", "change", "remove", "remove_environment"}


class Session:
    """Made by `Client.open`. It does not expire while this object is open.

    `add` and `change` are dicts shaped like a scene file, with paths relative to the working
    directory. An edit applies whole or, if it raises, not at all.
    """

    def __init__(
        self,
        connection: Connection,
        steps: StepStream,
        open_sessions: set[Session],
        recording: Path | None = None,
    ) -> None:
        self.models: dict[str, ModelReport] = read_reports(steps.opened)
        """A report on each model file that the session has named, by its path."""
        self._recording = recording
        self._connection = connection
        self._steps = steps
        self._open_sessions = open_sessions
        open_sessions.add(self)

    @property
    def id(self) -> str:
        """It changes if the session is rebuilt."""
        return self._steps.opened.session

    @property
    def viewer_url(self) -> str:
        """Where a browser shows this session. It holds the token, if there is one."""
        return _tracking.viewer_url(self._connection, self._steps.live_id())

    def tracked_camera(self) -> npt.NDArray[np.float64] | None:
        """The 4x4 pose that the viewer looks from, or None if there has been none."""
        return _tracking.get(self._connection, self._steps.live_id())

    def follow_tracked_camera(self) -> Iterator[npt.NDArray[np.float64]]:
        """Yields that pose whenever it changes, until the session closes."""
        return _tracking.follow(self._connection, self._steps.live_id())

    def set_tracked_camera(self, pose: Pose, fov_y_deg: float | None = None) -> None:
        """Moves the viewer's camera."""
        _tracking.put(self._connection, self._steps.live_id(), pose, fov_y_deg)

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        if self not in self._open_sessions:
            return
        self._open_sessions.discard(self)
        self._steps.close()
        try:
            if self._recording:
                self.save_recording()
        finally:
            self._steps.end_session()

    def save_recording(self) -> None:
        """Writes the steps so far to the folder that `open` was given. `close` does it too."""
        if self._recording is None:
            raise InvalidInputError("the session was not opened with `record`")
        _recording.save(self._connection, self.id, self._recording)

    def _exchange(self, request: pb.StepRequest) -> Frames:
        rendering = with_files(
            self._connection,
            request.files,
            Path(),
            lambda: self._steps.exchange(request),
            stacklevel=4,
        )
        if rendering.models:
            self.models |= read_reports(rendering)
        return Frames(rendering)

    def update(
        self,
        poses: Mapping[str, Pose] | None = None,
        *,
        add: Mapping[str, Any] | None = None,
        change: Mapping[str, Any] | None = None,
        remove: Sequence[str] = (),
        remove_environment: bool = False,
        vertices: Mapping[str, Vertices] | None = None,
    ) -> int:
        """Edits the scene and draws nothing. Returns the scene's version."""
        edit = _requests.edit_fields(poses, add, change, remove, remove_environment, vertices)
        return self._exchange(pb.StepRequest(no_frames=True, **edit)).scene_version

    def render(
        self,
        poses: Mapping[str, Pose] | None = None,
        *,
        time: float = 0,
        add: Mapping[str, Any] | None = None,
        change: Mapping[str, Any] | None = None,
        remove: Sequence[str] = (),
        remove_environment: bool = False,
        vertices: Mapping[str, Vertices] | None = None,
        **view: Unpack[ViewOptions],
    ) -> Frames:
        """Edits the scene and returns what its cameras see. See `ViewOptions` for the rest."""
        edit = _requests.edit_fields(poses, add, change, remove, remove_environment, vertices)
        return self._exchange(pb.StepRequest(time=time, views=_requests.views(view), **edit))

    def stream(
        self, steps: Iterable[Mapping[str, Any]], **view: Unpack[ViewOptions]
    ) -> Iterator[Frames]:
        """Yields the frames of each step, in order, while the server draws the next few.

        A step is a dict of `render`'s edits, "time", "flow_poses" and "flow_time". If one fails, or
        the loop is left early, up to three later steps have been applied too.
        """
        views = _requests.views(view)
        known = _EDIT_KEYS | {"time", "flow_poses", "flow_time"}
        in_flight: deque[int] = deque()
        try:
            for index, step in enumerate(steps):
                if unknown := step.keys() - known:
                    raise InvalidInputError(
                        f"steps[{index}]: unknown key {min(unknown)!r}; "
                        f"expected one of {', '.join(sorted(known))}"
                    )
                own_views = views
                if flow := {key: step[key] for key in ("flow_poses", "flow_time") if key in step}:
                    own_views = _requests.views(cast("ViewOptions", {**view, **flow}))
                edit = _requests.edit_fields(**{key: step[key] for key in _EDIT_KEYS & step.keys()})
                request = pb.StepRequest(time=step.get("time", 0), views=own_views, **edit)
                # It may name files, and so be sent twice, which no later step may come between.
                alone = "add" in step or "change" in step
                if not alone:
                    in_flight.append(self._steps.send(request))
                while len(in_flight) > (0 if alone else _STEPS_IN_FLIGHT - 1):
                    yield Frames(self._steps.receive(in_flight.popleft()))
                if alone:
                    yield self._exchange(request)
            while in_flight:
                yield Frames(self._steps.receive(in_flight.popleft()))
        finally:
            for sequence in in_flight:
                self._steps.abandon(sequence)

    def measure(
        self,
        positions: npt.ArrayLike,
        normals: npt.ArrayLike = (0, 0, 1),
        *,
        settings: Mapping[str, Any] | None = None,
    ) -> npt.NDArray[np.float64]:
        """A light meter: the lux at each point, on the side that its normal points to.

        Both arrays end in 3, and broadcast. `settings` may change samples, max_bounces and seed.
        """
        points, facing = np.broadcast_arrays(positions, normals)
        if points.shape[-1:] != (3,):
            raise InvalidInputError(f"positions: expected N x 3, not {points.shape}")
        request = pb.MeasureRequest(
            session=self._steps.live_id(),
            positions=points.ravel().tolist(),
            normals=facing.ravel().tolist(),
            settings_change=_requests.settings(settings or {}),
        )
        lux = self._connection.call("Measure", request, pb.MeasureResponse).lux
        return np.reshape(lux, points.shape[:-1])

    def _measure_lights(
        self, camera: str, settings: Mapping[str, Any] | None
    ) -> pb.MeasureLightsResponse:
        (view,) = _requests.views({"cameras": [camera], "settings": settings or {}})
        request = pb.MeasureLightsRequest(session=self._steps.live_id(), view=view)
        return self._connection.call("MeasureLights", request, pb.MeasureLightsResponse)

    def light_report(
        self, camera: str = "", *, settings: Mapping[str, Any] | None = None
    ) -> LightReport:
        """What each light and the environment give to a camera's view."""
        report = self._measure_lights(camera, settings)
        lights = {light.name: light.luminance for light in report.lights}
        return LightReport(lights, report.environment, report.emission)

    def balance(
        self,
        light: str,
        ratio: float = 1,
        camera: str = "",
        *,
        settings: Mapping[str, Any] | None = None,
    ) -> float:
        """Makes a light give `ratio` times what the environment does. Returns its new intensity."""
        report = self._measure_lights(camera, settings)
        units = {each.name: each.unit_luminance for each in report.lights}
        if light not in units:
            raise InvalidInputError(f"there is no light {light!r}; there are {', '.join(units)}")
        if not units[light] or not report.environment:
            dark = "the environment" if units[light] else repr(light)
            raise InvalidInputError(f"{dark} gives no light to this view")
        intensity = ratio * report.environment / units[light]
        self.update(change={"lights": [{"name": light, "intensity": intensity}]})
        return intensity

    def watch(self, pose: Pose | None = None, **view: Unpack[ViewOptions]) -> Watcher:
        """Starts a live view, with arguments as for `Watcher.show`."""
        watcher = Watcher(self._connection, self._steps.live_id())
        try:
            watcher.show(pose, **view)
        except BaseException:
            watcher.close()
            raise
        return watcher

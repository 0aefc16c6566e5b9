"""The engine that SceneGraph calls."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydrake import geometry
from pydrake.common.yaml import yaml_dump_typed
from pydrake.math import RigidTransform

from .._client import Client
from .._frames import Frame
from .._mirror import Fields, Matrix, Mirror
from . import _lighting, _shapes
from ._shape_finder import ShapeFinder

_USUAL_DIFFUSE = (0.9, 0.45, 0.1, 1.0)
_EMPTY = int(geometry.RenderLabel.kEmpty)
_UNLABELLED = int(geometry.RenderLabel.kDoNotRender)


@dataclass(frozen=True)
class _Visual:
    shape: Any
    properties: geometry.PerceptionProperties
    fields: Fields


class RenderEngine(geometry.RenderEngine):  # type: ignore[misc]
    """Takes the place of `MakeRenderEngineVtk(params)`, in `scene_graph`.

    Give the graph's `context` if the engine or any geometry is added to that, and not to the graph.
    With no `client`, all engines share one private server. `settings` are those of a scene file,
    and replace what follows from `params`. Each clone opens a session for its first image.
    """

    def __init__(
        self,
        scene_graph: geometry.SceneGraph,
        params: geometry.RenderEngineVtkParams | None = None,
        *,
        context: Any = None,
        client: Client | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__()
        self._params = copy.deepcopy(params) or geometry.RenderEngineVtkParams()
        self._client = client
        self._settings = dict(settings or {})
        self._finder = ShapeFinder(scene_graph)
        if context is not None:
            self.follow(context)
        self._visuals: dict[geometry.GeometryId, _Visual] = {}
        self._poses: dict[str, Matrix] = {"camera": np.eye(4)}
        self._mirror: Mirror | None = None
        self._lights: dict[str, Fields] = {}
        self._pbr = (
            self._params.force_to_pbr
            or self._params.environment_map is not None
            or self._settings.get("engine") == "path"
        )

    def __deepcopy__(self, memo: object) -> RenderEngine:
        clone = type(self).__new__(type(self))
        geometry.RenderEngine.__init__(clone)
        clone.__dict__.update(
            vars(self), _visuals=dict(self._visuals), _poses={}, _mirror=None, _finder=None
        )
        # The base class keeps a list of its own, and does not tell which of them can move.
        for key, visual in self._visuals.items():
            clone.RegisterVisual(key, visual.shape, visual.properties, RigidTransform(), True)
        clone._poses, clone._finder = dict(self._poses), self._finder
        return clone

    def follow(self, context: Any) -> None:
        """Lets geometry be added to this context of the graph, while the caller holds it."""
        self._finder.follow(context)

    def _opened(self) -> Mirror:
        if self._mirror is None:
            scene = _lighting.scene_of(self._params, self._pbr)
            scene["settings"] |= self._settings
            self._lights = _lighting.lights_of(self._params, self._pbr)
            self._mirror = Mirror(self._client, scene, "Drake")
        return self._mirror

    def DoGetParameterYaml(self) -> str:
        return str(yaml_dump_typed(self._params, child_name="RenderEngineVtkParams"))

    def UpdateViewpoint(self, X_WR: RigidTransform) -> None:
        self._poses["camera"] = X_WR.GetAsMatrix4()

    @property
    def DoRegisterVisual(self) -> Callable[..., bool]:
        """Drake fetches this just before it passes a shape."""
        if self._finder is not None:
            self._finder.hold_all_but(self._visuals)
        return self._register

    def _register(
        self,
        id: geometry.GeometryId,
        shape: Any,
        properties: geometry.PerceptionProperties,
        X_WG: RigidTransform,
    ) -> bool:
        if id not in self._visuals:
            self._finder.release(id)
            diffuse = self._params.default_diffuse
            fields = _shapes.object_of(
                shape, properties, list(_USUAL_DIFFUSE if diffuse is None else diffuse)
            )
            if fields is None:
                return False
            label = geometry.RenderLabel.kDontCare  # RenderEngineVtk's default.
            if properties.HasProperty("label", "id"):
                label = self.GetRenderLabelOrThrow(properties)
            fields["label"] = int(label) ^ _EMPTY  # So that 0 is none.
            self._visuals[id] = _Visual(shape.Clone(), copy.copy(properties), fields)
        if isinstance(shape, geometry.Mesh) and shape.extension() == ".gltf" and not self._pbr:
            self._pbr, self._mirror = True, None  # As RenderEngineVtk does.
        self.DoUpdateVisualPose(id, X_WG)
        return True

    def DoUpdateVisualPose(self, id: geometry.GeometryId, X_WG: RigidTransform) -> None:
        self._poses[str(id.get_value())] = X_WG.GetAsMatrix4()

    def DoRemoveGeometry(self, id: geometry.GeometryId) -> bool:
        self._poses.pop(str(id.get_value()), None)
        return self._visuals.pop(id, None) is not None

    def _draw(self, core: geometry.RenderCameraCore, output: str, **depth_range: float) -> Frame:
        self._finder.release()
        mirror = self._opened()
        k = core.intrinsics()
        camera = {
            "width": k.width(),
            "height": k.height(),
            # Drake's pixel (i, j) shows the ray through (i + 0.5, j + 0.5).
            "intrinsics": {
                "fx": k.focal_x(),
                "fy": k.focal_y(),
                "cx": k.center_x() - 0.5,
                "cy": k.center_y() - 0.5,
            },
            "near": core.clipping().near(),
            "far": core.clipping().far(),
        }
        things = {name: ("lights", light) for name, light in self._lights.items()}
        for key, visual in self._visuals.items():
            if output != "label" or visual.fields["label"] != _UNLABELLED ^ _EMPTY:
                things[str(key.get_value())] = ("objects", visual.fields)
        poses = {
            name: pose for name, pose in self._poses.items() if name in things or name == "camera"
        }
        return mirror.draw(things, poses, camera | depth_range, output)

    def DoRenderColorImage(self, camera: geometry.ColorRenderCamera, image: Any) -> None:
        color = self._draw(camera.core(), "color").color
        for channel in range(3):  # Far quicker than all three at once.
            image.mutable_data[..., channel] = color[..., channel]
        image.mutable_data[..., 3] = 255

    def DoRenderDepthImage(self, camera: geometry.DepthRenderCamera, image: Any) -> None:
        limits = camera.depth_range()
        frame = self._draw(
            camera.core(), "depth", min_depth=limits.min_depth(), max_depth=limits.max_depth()
        )
        image.mutable_data[..., 0] = frame.depth

    def DoRenderLabelImage(self, camera: geometry.ColorRenderCamera, image: Any) -> None:
        image.mutable_data[..., 0] = self._draw(camera.core(), "label").label ^ _EMPTY

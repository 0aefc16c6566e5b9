"""The server's reports on models and on lights."""

from dataclasses import dataclass, fields

from .v1 import service_pb2 as pb


@dataclass(frozen=True)
class ModelReport:
    """service.proto describes each field."""

    path: str
    size: list[float]
    center: list[float]
    up_axis: str
    triangles: int
    textures: int
    memory_bytes: int
    nodes: list[str]
    animations: list[str]
    variants: list[str]
    cameras: list[str]
    lights: list[str]
    warnings: list[str]
    hint: str


@dataclass(frozen=True)
class LightReport:
    """The mean luminance, in cd/m^2, that each source gives to the surfaces in a view."""

    lights: dict[str, float]
    environment: float
    emission: float

    @property
    def total(self) -> float:
        return sum(self.lights.values()) + self.environment + self.emission


def read_reports(response: pb.OpenSessionResponse | pb.Rendering) -> dict[str, ModelReport]:
    def read(model: pb.ModelReport) -> ModelReport:
        values = (getattr(model, field.name) for field in fields(ModelReport))
        return ModelReport(*(v if isinstance(v, str | int) else list(v) for v in values))  # type: ignore[arg-type]

    return {model.path: read(model) for model in response.models}

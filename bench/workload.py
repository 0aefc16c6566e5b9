"""A scene file and its steps."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parents[1]
SHARED_SCENES = ROOT.parent / "shared" / "scenes"
"""Larger scenes of public models, which are used if they lie beside the repository."""


def python_for(peer: str) -> str:
    """`./dev` gives an interpreter of its own to a peer that does not run on ours."""
    own = ROOT / "build" / "peers" / peer / "bin" / "python"
    return str(own) if own.exists() else sys.executable


@dataclass(frozen=True)
class Workload:
    path: Path
    steps_path: Path

    @classmethod
    def of(cls, path: Path, steps: Path | None = None) -> "Workload":
        """The steps of NAME.json are in NAME.steps.jsonl unless another file is given."""
        workload = cls(path.resolve(), (steps or path.with_suffix(".steps.jsonl")).resolve())
        for needed in (workload.path, workload.steps_path):
            if not needed.is_file():
                raise SystemExit(f"bench: there is no file {needed}")
        return workload

    @property
    def name(self) -> str:
        return self.path.stem

    def scene(self) -> Json:
        """With every path made absolute."""

        def absolute(fields: Json) -> Json:
            paths = [key for key in fields if key in ("model", "map") or key.endswith("_texture")]
            return fields | {
                key: str(self.path.parent / fields[key])
                for key in paths
                if isinstance(fields[key], str)
            }

        scene: Json = json.loads(self.path.read_text("utf-8-sig"), object_hook=absolute)
        return scene

    def steps(self) -> list[Json]:
        lines = self.steps_path.read_text("utf-8-sig").splitlines()
        return [json.loads(line) for line in lines if line.strip()]

    def camera(self) -> str:
        """The first camera, which is the one that is timed."""
        return str(self.scene()["cameras"][0]["name"])

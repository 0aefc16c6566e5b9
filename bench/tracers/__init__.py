"""Path tracers with one interface. Each follows 12 bounces, with a box filter and no clamping."""

from typing import Protocol

import numpy as np
import numpy.typing as npt

Radiance = npt.NDArray[np.float32]
MAX_BOUNCES = 12


class Tracer(Protocol):
    def render(self, samples: int, seed: int) -> Radiance: ...

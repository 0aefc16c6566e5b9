"""Farlight, over gRPC."""

import farlight
from tracers import MAX_BOUNCES, Radiance
from workload import Workload


class FarlightTracer:
    def __init__(self, workload: Workload, size: tuple[int, int]) -> None:
        self._client = farlight.connect()
        self._session = self._client.open(workload.path)
        self._camera = workload.camera()
        self._size = size

    def render(self, samples: int, seed: int) -> Radiance:
        settings = {"engine": "path", "samples": samples, "seed": seed, "max_bounces": MAX_BOUNCES}
        frames = self._session.render(
            cameras=[self._camera], outputs=["radiance"], size=self._size, settings=settings
        )
        return frames[self._camera].radiance

"""From pixels and depths to points."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[np.float64]
Places = npt.NDArray[np.complex128]
"""Points in the image plane, as x + iy."""


@dataclass(frozen=True)
class Intrinsics:
    """In pixels, with the centre of the top-left pixel at (0, 0)."""

    fx: float
    fy: float
    cx: float
    cy: float

    @property
    def matrix(self) -> Array:
        """OpenCV's 3x3 camera matrix."""
        return np.array([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1]], np.float64)


def _distort(ideal: Places, fisheye: bool, coefficients: tuple[float, ...]) -> Places:
    s = ideal.real**2 + ideal.imag**2
    polynomial = np.polynomial.polynomial.polyval
    if fisheye:
        return np.asarray(ideal * polynomial(s, [1, *coefficients]))
    k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4 = np.pad(coefficients, (0, 12))[:12]
    radial = polynomial(s, [1, k1, k2, k3]) / polynomial(s, [1, k4, k5, k6])
    tangential = 2 * s * (p2 + 1j * p1) + ideal**2 * (p2 - 1j * p1)
    return np.asarray(ideal * radial + tangential + s * (s1 + 1j * s3 + s * (s2 + 1j * s4)))


def _undistort(seen: Places, fisheye: bool, coefficients: tuple[float, ...]) -> Places:
    """Newton's method, started from a table of radii so that it finds the root before any fold."""

    def distort(ideal: Places) -> Places:
        return _distort(ideal, fisheye, coefficients)

    radii = np.linspace(0, np.pi, 2048) if fisheye else np.tan(np.linspace(0, 1.567, 2048))
    axis = radii.astype(np.complex128)
    reached = (distort(axis) - distort(-axis)).real / 2
    rising = np.logical_and.accumulate(np.diff(reached, prepend=-1) > 0)
    ideal: Places = np.exp(1j * np.angle(seen)) * np.interp(
        abs(seen), reached[rising], radii[rising]
    )
    for _ in range(6):
        at = distort(ideal)
        along_x, along_y, miss = distort(ideal + 1e-7) - at, distort(ideal + 1e-7j) - at, seen - at
        step = (miss.conj() * along_y).imag + 1j * (along_x.conj() * miss).imag
        ideal = ideal + 1e-7 * step / (along_x.conj() * along_y).imag
    return ideal


@lru_cache(maxsize=16)
def rays(
    width: int, height: int, k: Intrinsics, projection: str, distortion: tuple[float, ...]
) -> npt.NDArray[np.float32]:
    """For each pixel, the point at a depth of 1. It means nothing where the lens has no ray."""
    x, y = np.meshgrid((np.arange(width) - k.cx) / k.fx, (np.arange(height) - k.cy) / k.fy)
    z = np.ones_like(x)
    if projection == "panorama":
        x, y, z = np.cos(y) * np.sin(x), np.sin(y), np.cos(y) * np.cos(x)
    elif distortion:
        with np.errstate(all="ignore"):
            ideal = _undistort(x + 1j * y, projection == "fisheye", distortion)
            if projection == "fisheye":
                ideal, z = ideal * np.sinc(abs(ideal) / np.pi), np.cos(abs(ideal))
        x, y = ideal.real, ideal.imag
    return np.stack([x, y, z], axis=-1).clip(-1e30, 1e30).astype(np.float32)

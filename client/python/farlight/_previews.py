"""Pictures of the outputs that are not pictures. Each is height x width x 3, in sRGB."""

from collections.abc import Callable
from typing import Any

import numpy as np
import numpy.typing as npt

Picture = npt.NDArray[np.uint8]
Values = npt.NDArray[Any]


def _bytes(levels: Values) -> Picture:
    return np.asarray(np.nan_to_num(levels).clip(0, 1) * 255 + 0.5).astype(np.uint8)


def _hues(turns: Values) -> Values:
    """Red at 0, green at a third and blue at two thirds."""
    return np.asarray((abs((turns[..., None] - [0, 1 / 3, 2 / 3]) % 1 - 0.5) * 6 - 1).clip(0, 1))


def _srgb(linear: Values) -> Picture:
    curve = 1.055 * linear.clip(0) ** (1 / 2.4) - 0.055
    return _bytes(np.where(linear <= 0.0031308, 12.92 * linear, curve))


def _light(light: Values) -> Picture:
    return _srgb(light / max(np.percentile(light, 99), 1e-30))


def _depth(depth: Values) -> Picture:
    valid = np.isfinite(depth) & (depth > 0)
    logs = np.log(np.where(valid, depth, 1))
    near, far = np.percentile(logs[valid], [1, 99]) if valid.any() else (0, 1)
    share = (logs - near) / max(far - near, 1e-6)
    ramp = [(1, 0.95, 0.7), (0.95, 0.5, 0.25), (0.55, 0.15, 0.5), (0.1, 0.08, 0.3)]
    colors = [np.interp(share, np.linspace(0, 1, len(ramp)), stops) for stops in np.transpose(ramp)]
    return _bytes(np.stack(colors, axis=-1) * valid[..., None])


def _numbers(numbers: Values) -> Picture:
    """Each keeps its colour from frame to frame."""
    shade = 0.6 + 0.4 * (numbers * 0.7548776662 % 1)
    return _bytes((0.2 + 0.8 * _hues(numbers * 0.6180339887)) * (shade * (numbers > 0))[..., None])


def _flow(flow: Values) -> Picture:
    """Hue is direction, with red to the right. White is still, and black unknown."""
    speed = np.hypot(flow[..., 0], flow[..., 1])
    strength = speed / max(np.percentile(np.nan_to_num(speed), 99), 1)
    hues = _hues(np.arctan2(flow[..., 1], flow[..., 0]) / (2 * np.pi))
    return _bytes(1 - (1 - hues) * strength.clip(0, 1)[..., None])


def _over_checks(rgba: Values) -> Picture:
    checks = 0.7 + 0.2 * ((np.indices((*rgba.shape[:2], 1)) // 8).sum(0) % 2)
    return _bytes(checks + (rgba[..., :3] / 255 - checks) * (rgba[..., 3:] / 255))


PREVIEWS: dict[str, Callable[[Values], Picture]] = {
    "color": np.asarray,
    "false_color": np.asarray,
    "rgba": _over_checks,
    "radiance": _light,
    "irradiance": _light,
    "depth": _depth,
    "label": _numbers,
    "instance": _numbers,
    "normal": lambda normal: _bytes((1 + normal * [1, -1, -1]) / 2 * normal.any(-1, keepdims=True)),
    "albedo": _srgb,
    "flow": _flow,
}

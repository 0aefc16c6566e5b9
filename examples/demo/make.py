"""Writes the demo's texture, environment and steps. Run it after changing any of them here."""

import json
from itertools import groupby
from pathlib import Path

import numpy as np
import numpy.typing as npt
from PIL import Image

HERE = Path(__file__).parent
Floats = npt.NDArray[np.float64]


def smooth_step(low: float, high: float, x: Floats) -> Floats:
    t: Floats = np.clip((x - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def tiling_noise(random: np.random.Generator, side: int, along: float, across: float) -> Floats:
    """Unit noise that repeats, with features of about these sizes in pixels."""
    fy, fx = np.meshgrid(np.fft.fftfreq(side), np.fft.fftfreq(side), indexing="ij")
    spectrum = np.fft.fft2(random.normal(size=(side, side)))
    noise: Floats = np.fft.ifft2(spectrum * np.exp(-np.hypot(fx * along, fy * across))).real
    return noise / float(noise.std())


def planks(side: int = 512, rows: int = 8) -> npt.NDArray[np.uint8]:
    random = np.random.default_rng(4)
    y, x = np.mgrid[:side, :side]
    row = y * rows // side
    along = (x + random.integers(side, size=rows)[row]) % side
    rings = np.sin(5 * tiling_noise(random, side, 500, 50)[y, along])
    shade = 1 + random.uniform(-0.09, 0.09, rows)[row] + 0.035 * rings
    shade += 0.03 * tiling_noise(random, side, 60, 2)[y, along]
    shade[(y % (side // rows) == 0) | (along == 0)] *= 0.55
    return np.asarray(np.clip(shade[..., None] * [186, 150, 112], 0, 255), np.uint8)


def studio(width: int = 512) -> Floats:
    """A dim blue dome with three soft boxes, over ground of the stage's colour."""
    latitude, longitude = np.meshgrid(
        90 - 180 * (np.arange(width // 2) + 0.5) / (width // 2),
        180 - 360 * (np.arange(width) + 0.5) / width,
        indexing="ij",
    )
    sky = smooth_step(-6, 0, latitude)[..., None]
    height = smooth_step(0, 70, latitude)[..., None]
    radiance = (1 - sky) * [0.36, 0.23, 0.13] + sky * (
        (1 - height) * [0.05, 0.07, 0.11] + height * [0.14, 0.19, 0.28]
    )
    for east, north, wide, tall, light in (
        (-115, 24, 16, 13, [3.4, 3.2, 2.9]),
        (-10, 20, 8, 18, [2.2, 2.6, 3.2]),
        (120, 50, 30, 6, [1.6, 1.6, 1.6]),
    ):
        inside = smooth_step(-1.5, 1.5, wide - abs(longitude - east))
        inside *= smooth_step(-1.5, 1.5, tall - abs(latitude - north))
        radiance += inside[..., None] * light
    return np.asarray(radiance)


def hdr_file(radiance: Floats) -> bytes:
    """Radiance's format, with every byte in a run."""
    height, width, _ = radiance.shape
    exponent = np.frexp(radiance.max(axis=2, keepdims=True))[1]
    texels = np.dstack([np.ldexp(radiance, 8 - exponent), exponent + 128]).astype(np.uint8)
    data = bytearray(f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode())
    for row in texels:
        data += bytes([2, 2, *divmod(width, 256)])
        for channel in row.T:
            for value, run in groupby(channel.tolist()):
                for left in range(len(list(run)), 0, -127):
                    data += bytes([128 + min(left, 127), value])
    return bytes(data)


def step(index: int, count: int) -> str:
    def pose(position: list[float], **turn: list[float]) -> dict[str, list[float]]:
        return {
            key: np.round(value, 4).tolist()
            for key, value in {"position": position, **turn}.items()
        }

    phase = 2 * np.pi * index / count
    swing, dip = np.sin(phase), (1 - np.cos(phase)) / 2
    orbit = 0.35 + 0.5 * swing
    poses = {
        "turret": pose([0, 0, 0.1], rpy_deg=[0, 0, -40 + 35 * swing]),
        "shoulder": pose([0, 0, 0.1], rpy_deg=[0, 12 + 14 * dip, 0]),
        "elbow": pose([0, 0, 0.42], rpy_deg=[0, 88 - 25 * dip, 0]),
        "wrist": pose([0, 0, 0.36], rpy_deg=[0, 62 + 20 * dip, 0]),
        "main": pose([2.0 * np.sin(orbit), -2.0 * np.cos(orbit), 0.95], look_at=[0, 0, 0.22]),
    }
    return json.dumps({"time": round(index / 30, 4), "poses": poses}, separators=(",", ":"))


if __name__ == "__main__":
    Image.fromarray(planks()).save(HERE / "planks.jpg", quality=88)
    (HERE / "studio.hdr").write_bytes(hdr_file(studio()))
    (HERE / "scene.steps.jsonl").write_text("".join(step(i, 60) + "\n" for i in range(60)))

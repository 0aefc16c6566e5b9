"""Draws the pictures in docs/, from the demo scene and the Cornell box."""

from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
from PIL import Image, ImageDraw

import farlight

EXAMPLES = Path(__file__).resolve().parent
SIZE = (320, 240)


def save_sheet(name: str, columns: int, pictures: dict[str, npt.NDArray[np.uint8]]) -> None:
    height, width, _ = next(iter(pictures.values())).shape
    sheet = Image.new("RGB", (columns * width, len(pictures) // columns * height))
    for i, (title, picture) in enumerate(pictures.items()):
        left, top = i % columns * width, i // columns * height
        sheet.paste(Image.fromarray(picture), (left, top))
        ImageDraw.Draw(sheet).text(
            (left + 6, top + 4), title, font_size=15, stroke_width=2, stroke_fill=0
        )
    sheet.save(EXAMPLES.parent / "docs" / name, quality=88)


def outputs(session: farlight.Session) -> None:
    names = [
        "color",
        "radiance",
        "irradiance",
        "depth",
        "label",
        "instance",
        "normal",
        "albedo",
        "flow",
    ]
    pose = session.render(size=SIZE)["main"].pose.copy()
    pose[:3, 3] += 0.1 * pose[:3, 2]
    frame = session.render(
        outputs=names,
        size=SIZE,
        flow_poses={"main": pose},
        settings={"engine": "path", "samples": 256},
    )["main"]
    save_sheet("outputs.jpg", 3, {name: frame.preview(name) for name in names})


def lenses(session: farlight.Session) -> None:
    cameras: dict[str, dict[str, Any]] = {
        "opencv": {"fov_y_deg": 50, "distortion": {"opencv": [-0.35, 0.12, 0, 0]}},
        "fisheye": {"fov_y_deg": 200, "distortion": {"fisheye": [0, 0, 0, 0]}},
        "panorama": {"panorama": {}},
        "orthographic": {"orthographic": {"height": 1.3}},
    }
    pose = {"position": [0.55, -0.7, 0.55], "look_at": [0, 0, 0.25]}
    session.update(
        add={"cameras": [{"name": name, "pose": pose, **lens} for name, lens in cameras.items()]}
    )
    frames = session.render(cameras=list(cameras), size=SIZE, settings={"quality": "high"})
    save_sheet("lenses.jpg", 4, {name: frame.color for name, frame in frames.items()})


def tracing(session: farlight.Session) -> None:
    def draw(**settings: Any) -> npt.NDArray[np.uint8]:
        return session.render(size=(320, 320), settings=settings)["main"].color

    pictures = {"max_bounces 0": draw(max_bounces=0), "1024 samples": draw(samples=1024)}
    balls = [
        {
            "name": "glass",
            "pose": {"position": [-0.185, 0.17, 0.236]},
            "material": {"transmission": 1, "roughness": 0},
        },
        {
            "name": "mirror",
            "pose": {"position": [-0.43, 0.11, 0.07]},
            "material": {"metallic": 1, "roughness": 0},
        },
    ]
    session.update(add={"objects": [ball | {"sphere": {"radius": 0.07}} for ball in balls]})
    pictures |= {
        "16 samples": draw(samples=16),
        "16 samples, denoised": draw(samples=16, denoise=True),
    }
    save_sheet("tracing.jpg", 4, pictures)


if __name__ == "__main__":
    with farlight.connect() as client:
        outputs(client.open(EXAMPLES / "demo" / "scene.json"))
        lenses(client.open(EXAMPLES / "demo" / "scene.json"))
        tracing(client.open(EXAMPLES / "cornell" / "scene.json"))

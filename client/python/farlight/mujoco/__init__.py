"""A renderer for MuJoCo. See docs/mujoco.md.

with farlight.mujoco.Renderer(model, 480, 640) as renderer:
    renderer.update_scene(data, camera="wrist")
    pixels = renderer.render()
"""

from ._renderer import Renderer

__all__ = ["Renderer"]

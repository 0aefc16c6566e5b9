"""A render engine for Drake. See docs/drake.md.

scene_graph.AddRenderer("farlight", farlight.drake.RenderEngine(RenderEngineVtkParams()))
"""

from ._engine import RenderEngine

__all__ = ["RenderEngine"]

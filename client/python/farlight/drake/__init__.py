"""A render engine for Drake. See docs/drake.md.

scene_graph.AddRenderer("farlight", farlight.drake.RenderEngine(scene_graph, params))
"""

from ._engine import RenderEngine

__all__ = ["RenderEngine"]

"""pydrake cannot pass a Shape to an engine in Python unless that very object is already known to
Python. So each new one is looked up in its SceneGraph first, and held until it has been passed.
"""

import weakref
from collections.abc import Iterable
from typing import Any

from pydrake import geometry


class ShapeFinder:
    """It keeps neither the graph nor its contexts alive, as they own the engines."""

    def __init__(self, scene_graph: geometry.SceneGraph) -> None:
        self._graph = weakref.ref(scene_graph)
        self._contexts: weakref.WeakSet[Any] = weakref.WeakSet()
        self._counts: list[int] = []
        self._held: dict[geometry.GeometryId, list[Any]] = {}

    def follow(self, context: Any) -> None:
        self._contexts.add(context)

    def hold_all_but(self, known: Iterable[geometry.GeometryId]) -> None:
        if (graph := self._graph()) is None:
            return
        queries = map(graph.get_query_output_port().Eval, self._contexts)
        inspectors = [graph.model_inspector(), *(query.inspector() for query in queries)]
        counts = [
            id(known),
            *(each.NumGeometriesWithRole(geometry.Role.kPerception) for each in inspectors),
        ]
        if self._held and counts == self._counts:  # It is in the midst of adding them all.
            return
        self._counts, self._held = counts, {}
        for inspector in inspectors:
            for key in set(inspector.GetAllGeometryIds(geometry.Role.kPerception)).difference(
                known
            ):
                self._held.setdefault(key, []).append(inspector.GetShape(key))

    def release(self, key: geometry.GeometryId | None = None) -> None:
        """With no key, all."""
        if key is None:
            self._held.clear()
        self._held.pop(key, None)

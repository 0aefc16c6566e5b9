"""Other renderers, each in a process of its own: python -m peers NAME SCENE STEPS FRAMES."""

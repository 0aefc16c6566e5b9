"""Other renderers, a process each: python -m peers NAME SCENE STEPS FRAMES PICTURE."""

"""A floor under lights, seen from straight above."""

import numpy as np

SIDE = 64
MATTE = {"specular": 0}
DOWN = [0, 0, -1]


def floor_scene(*lights, objects=(), span=4, material=MATTE, side=SIDE, **settings):
    """The camera lies under whatever is higher than 5 cm."""
    camera = {"name": "main", "width": side, "height": side, "orthographic": {"height": span}}
    return {
        "objects": [{"name": "floor", "plane": {"size": [40, 40]}, "material": material}, *objects],
        "lights": [{"name": f"light{i}"} | light for i, light in enumerate(lights)],
        "cameras": [camera | {"pose": {"position": [0, 0, 0.05], "direction": DOWN}}],
        "settings": {"max_bounces": 0} | settings,
    }


def over(height, x=0, y=0):
    return {"pose": {"position": [x, y, height], "direction": DOWN}}


def floor_points(span=4, side=SIDE):
    steps = ((np.arange(side) + 0.5) / side - 0.5) * span
    x, y = np.meshgrid(steps, -steps)
    return np.stack([x, y, 0 * x], -1)


def radiance(client, scene, **settings):
    return client.render(scene, outputs=["radiance"], settings=settings)["main"].radiance


def lux(client, scene, **settings):
    return np.pi * radiance(client, scene, **settings)

"""The brain's shape, as signed distances: negative inside.

The brain is 2 long. x runs from front to back, y from its left to its right, and z upwards.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
_Triple = tuple[float, float, float]

_MIDLINE_GAP = 0.022


def cerebrum(points: Floats) -> Floats:
    half = _mirrored(points)
    body = _ellipsoid(half, (0, 0.27, 0.24), (0.80, 0.43, 0.49))
    frontal = _ellipsoid(half, (-0.54, 0.23, 0.14), (0.45, 0.35, 0.39), tilt=12)
    parietal = _ellipsoid(half, (0.42, 0.27, 0.19), (0.48, 0.42, 0.45))
    occipital = _ellipsoid(half, (0.72, 0.21, -0.04), (0.31, 0.29, 0.27))
    temporal = _joined(
        _ellipsoid(half, (-0.08, 0.46, -0.26), (0.46, 0.24, 0.215), tilt=17),
        _ellipsoid(half, (0.34, 0.39, -0.11), (0.44, 0.32, 0.25), tilt=4),
        0.12,
    )
    whole = body
    for lobe, softness in ((frontal, 0.12), (parietal, 0.12), (occipital, 0.14), (temporal, 0.07)):
        whole = _joined(whole, lobe, softness)
    return -_joined(-whole, half[..., 1] - _MIDLINE_GAP, 0.13)


def cerebellum(points: Floats) -> Floats:
    half = _mirrored(points)
    side = _ellipsoid(half, (0.55, 0.21, -0.46), (0.33, 0.31, 0.215), tilt=6)
    return _joined(side, _ellipsoid(half, (0.5, 0, -0.45), (0.26, 0.2, 0.19)), 0.05)


def stem(points: Floats) -> Floats:
    top, axis = np.array([0.08, 0, -0.2]), np.array([0.28, 0, -0.86])
    along = np.clip((points - top) @ axis / (axis @ axis), 0, 1)
    capsule = np.linalg.norm(points - top - along[..., None] * axis, axis=-1) - (0.135 - 0.075 * along)
    return _joined(capsule, _ellipsoid(points, (0.15, 0, -0.55), (0.135, 0.14, 0.18), tilt=18), 0.06)


def depth_inside(points: Floats) -> Floats:
    """How far each point lies within the parts that hold memories."""
    return -np.minimum(cerebrum(points), cerebellum(points))


def _mirrored(points: Floats) -> Floats:
    half = points.copy()
    half[..., 1] = np.abs(half[..., 1])
    return half


def _ellipsoid(points: Floats, centre: _Triple, radii: _Triple, tilt: float = 0) -> Floats:
    sine, cosine = math.sin(math.radians(tilt)), math.cos(math.radians(tilt))
    x, y, z = (points[..., axis] - centre[axis] for axis in range(3))
    turned = (cosine * x + sine * z, y, cosine * z - sine * x)
    squares = [np.square(along / radius) for along, radius in zip(turned, radii, strict=True)]
    reach = np.sqrt(sum(squares))
    slope = np.sqrt(sum(square / radius**2 for square, radius in zip(squares, radii, strict=True)))
    distance: Floats = reach * (reach - 1) / (slope + 1e-9)
    return distance


def _joined(a: Floats, b: Floats, softness: float) -> Floats:
    overlap = np.maximum(softness - np.abs(a - b), 0) / softness
    distance: Floats = np.minimum(a, b) - overlap * overlap * softness / 4
    return distance

"""The sprites and lines of a sight, as rows of numbers for the shaders. Positions are in pixels."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from mindgraph_desktop.brain.display import Link
from mindgraph_desktop.brain.effects import Flare
from mindgraph_desktop.brain.lens import Floats, Rows
from mindgraph_desktop.brain.sight import Sight

# A sprite's style. From 0 to 1 it is a memory, more and more out of focus.
HAZE, GHOST, WAVE = -1, 2, 3

_EDGE_GAIN, _ARC_GAIN, _FAINTEST_EDGE = 0.16, 0.1, 0.014
_ARC_STEPS = np.repeat(np.linspace(0, 1, 17, dtype="f4"), 2)[1:-1, None, None]


def _sprites(sight: Sight, rows: Rows, radius: ArrayLike, gain: ArrayLike, style: ArrayLike) -> Floats:
    """x, y, radius, style; red, green, blue, gain."""
    sprites = np.empty((len(rows), 8), "f4")
    for column, values in ((0, sight.x[rows]), (1, sight.y[rows]), (2, radius), (3, style), (7, gain)):
        sprites[:, column] = values
    sprites[:, 4:7] = sight.appearance.colours[rows]
    return sprites


def memories(sight: Sight, most: int | None = None) -> Floats:
    """With a limit, the faint ones are sampled and each stands in for those left out."""
    rows = sight.visible()
    gain = sight.gain[rows]
    if most is not None and len(rows) > most:
        chance = _chances(gain * np.square(sight.radius[rows]), most)
        kept = np.flatnonzero(sight.scene.lot[rows] < chance)
        rows, gain = rows[kept], np.maximum(gain[kept], np.minimum(gain[kept] / chance[kept], 0.55))
    blur = sight.blur[rows]
    style = np.where(sight.appearance.is_ghost[rows] & (blur < 0.3), GHOST, blur)
    return _sprites(sight, rows, sight.radius[rows], gain, style)


def _chances(light: Floats, most: int) -> Floats:
    """In proportion to the light, at most 1, and adding up to about `most`."""
    stride = len(light) // 2000 + 1
    sample, factor = light[::stride], most / float(light.sum())
    for _ in range(4):
        factor *= most / stride / float(np.minimum(sample * factor, 1).sum())
    return (light * factor).clip(max=1)


def hazes(sight: Sight) -> Floats:
    appearance, lens = sight.appearance, sight.lens
    rows = appearance.hazes[sight.depth[appearance.hazes] > 0.7 * sight.focus]
    radius = np.minimum((0.255 - 0.11 * lens.pose.inside) * lens.focal / sight.depth[rows], 0.36 * lens.width)
    gain = (0.018 + 0.022 * min(lens.pose.distance / 4.5, 1) ** 2) * (
        100 / max(len(appearance.hazes), 12)
    ) ** 0.45
    sprites = _sprites(sight, rows, radius, gain * appearance.variety**0.5 * appearance.emphasis[rows], HAZE)
    sprites[:, 4:7] = sight.scene.colours[rows]
    return sprites[: 0 if appearance.is_neighbourhood else None]


def edges(sight: Sight, most: int | None = None) -> Floats:
    """Two rows for each line: x, y; red, green, blue."""
    scene, appearance, inside = sight.scene, sight.appearance, sight.lens.pose.inside
    # Thinner lines on a dense screen have to be brighter.
    boost = sight.lens.pixel_ratio * (2.5 if appearance.is_neighbourhood else 1 - 0.25 * inside)
    at_end = sight.clarity * appearance.emphasis * np.square(1 - sight.blur)
    start, end = scene.edge_ends.T
    weaker = np.minimum(at_end[start], at_end[end])
    gain = (
        weaker
        * np.sqrt(weaker)
        * (~scene.edge_crosses if appearance.is_neighbourhood else scene.edge_strength)
    )
    rows = np.flatnonzero(gain > _FAINTEST_EDGE / _EDGE_GAIN / 2)
    rows = rows[(sight.gain[start[rows]] > 0) | (sight.gain[end[rows]] > 0)]
    if most is not None and len(rows) > most:
        rows = rows[np.argpartition(-gain[rows], most)[:most]]
    ends = scene.edge_ends[rows]
    lines = np.empty((len(rows), 2, 5), "f4")
    lines[..., 0], lines[..., 1] = sight.x[ends], sight.y[ends]
    lines[..., 2:] = (scene.edge_colours[rows] * (gain[rows, None] * (_EDGE_GAIN * boost)))[:, None]
    return np.vstack([lines.reshape(-1, 5), _arcs(sight, _ARC_GAIN * boost * (1 - 0.7 * inside))])


def _arcs(sight: Sight, gain: float) -> Floats:
    """Edges between projects bow towards the middle of the brain, like its own tracts."""
    ends = sight.scene.edge_ends[sight.appearance.arcs].T
    start, end = sight.positions[ends]
    bow = (start + end) * 0.3 + np.array((0.02, -0.03, 0.05), "f4")
    step = _ARC_STEPS
    points = ((1 - step) ** 2 * start + 2 * step * (1 - step) * bow + step**2 * end).swapaxes(0, 1)
    first, last = sight.scene.colours[ends] * sight.appearance.emphasis[ends].min(0)[:, None]
    colours = ((1 - step) * first + step * last).swapaxes(0, 1).reshape(-1, 3) * gain
    x, y, depth = sight.lens.project(points.reshape(-1, 3))
    ahead = np.repeat((depth > 0.3 * sight.focus).reshape(-1, 2).all(1), 2)
    return np.column_stack([x, y, colours]).astype("f4")[ahead]


def highlights(sight: Sight, selected: int | None, links: Sequence[Link], flares: Sequence[Flare]) -> Floats:
    """What changes too often to be drawn with the rest: the selection, its links' ends and the flares."""
    inside, scale = sight.lens.pose.inside, sight.lens.scale
    sprites = [np.zeros((0, 8), "f4")]

    def lit(rows: Rows) -> Rows:
        return rows[sight.appearance.shown[rows] & (sight.depth[rows] > 0.2 * sight.focus)]

    for chosen, radius in (
        ([] if selected is None else [selected], 34 + 38 * inside),
        ([link.row for link in links], 13 + 27 * inside),
    ):
        rows = lit(np.array(chosen, np.intp))
        sprites.append(_sprites(sight, rows[~sight.appearance.is_ghost[rows]], radius * scale, 1, 0))
    for flare in flares:
        rows, age = lit(sight.scene.rows_of(flare.ids)), flare.age
        size = (1 + 0.7 * inside) * scale * (8 / max(len(rows), 8)) ** 0.2
        strength = min(age * 8, 1) * (1 - age) ** 0.8
        sprites.append(_sprites(sight, rows, (14 + 22 * strength) * size, strength, 0))
        for lag in (0, 0.25) if flare.is_recall else (0,):
            spread = max(age - lag, 0) / (1 - lag)
            radius = (6 + (52 if flare.is_recall else 30) * spread**0.6) * size
            sprites.append(_sprites(sight, rows, radius, (age > lag) * (1 - spread) ** 2, WAVE))
    return np.vstack(sprites)

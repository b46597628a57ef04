"""The memories as one camera sees them. Drawing, labels and picking all go by these numbers."""

import numpy as np

from mindgraph_desktop.brain.appearance import Appearance
from mindgraph_desktop.brain.lens import HOME, Floats, Lens, Rows

_PICKING_SLACK = 7  # pixels
_FAINTEST = 0.012


class Sight:
    """Arrays with a row per memory. One that cannot be seen has no gain."""

    def __init__(self, appearance: Appearance, positions: Floats, lens: Lens) -> None:
        self.appearance, self.positions, self.lens = appearance, positions, lens
        self.scene = appearance.scene
        self.x, self.y, self.depth = lens.project(positions)
        pose, depth = lens.pose, self.depth
        inside = pose.inside
        # An eye that flew in from afar still looks at a distant centre, but sees what is near.
        self.focus = pose.distance + (min(pose.distance, 0.6) - pose.distance) * inside
        nearness = self.focus / depth

        radius = fog = blur = np.zeros_like(depth)
        if inside < 1:
            zoom = (HOME.distance * HOME.half_view / (pose.distance * pose.half_view)) ** 0.55
            radius = appearance.far_radius * np.minimum(nearness, 2) * (zoom * (1 - inside))
            fog = np.clip(0.82 - 0.52 * (depth - pose.distance), 0.56, 1) * (1 - inside)
        if inside > 0:
            blur = np.clip((0.62 - depth / self.focus) / 0.4, 0, 1) * inside
            grown = np.clip(appearance.near_radius * nearness**0.7, 4.5, 70)
            radius = (radius + grown * inside) * (1 + 0.9 * blur)
            fog = (fog + np.clip(np.exp(0.42 - 0.23 / nearness), 0.25, 1) * inside) * (1 - 0.86 * blur)
        within_reach = np.minimum(np.square((1.7 * self.scene.close) / depth), 1)
        self.clarity = fog * np.maximum(appearance.presence, within_reach) * (depth > 0.2 * self.focus)
        self.radius = radius * lens.scale
        self.blur = blur
        on_screen = (np.abs(self.x - lens.width / 2) < lens.width / 2 + self.radius) & (
            np.abs(self.y - lens.height / 2) < lens.height / 2 + self.radius
        )
        if appearance.hits is not None:
            self.clarity[appearance.hits] = np.sqrt(self.clarity[appearance.hits])
        self.gain = appearance.gain * self.clarity * on_screen

    def visible(self) -> Rows:
        return np.flatnonzero(self.gain > _FAINTEST)

    def is_on_screen(self, row: int) -> bool:
        within = 0 <= self.x[row] < self.lens.width and 0 <= self.y[row] < self.lens.height
        return bool(within and self.appearance.shown[row] and self.depth[row] > 0.2 * self.focus)

    def pick(self, x: float, y: float) -> int | None:
        """The memory that a pointer there most likely means."""
        rows = np.flatnonzero((np.abs(self.x - x) < 24) & (np.abs(self.y - y) < 24))
        reach = _PICKING_SLACK + 0.2 * self.radius[rows]
        miss = np.hypot(self.x[rows] - x, self.y[rows] - y) / reach
        able = (miss < 1) & (self.gain[rows] > _FAINTEST) & (self.blur[rows] < 0.6)
        if not able.any():
            return None
        return int(rows[able][np.argmin(((miss + 0.02) / self.gain[rows].clip(_FAINTEST))[able])])

    def brightest(self, most: int) -> Rows:
        """Those that are sharp and stand out, the brightest first."""
        light = self.gain * self.radius * (self.blur < 0.15) * np.minimum(self.focus / self.depth, 1)
        rows = np.flatnonzero(light > 1.2)
        if len(rows) > most:
            rows = rows[np.argpartition(-light[rows], most)[:most]]
        return rows[np.argsort(-light[rows])]

"""Where the eye is, and where a point of the brain falls on the screen."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Rows = NDArray[np.intp]

NEAREST, FARTHEST = 0.03, 7.5
_REFERENCE_WIDTH = 1008  # of the picture for which sizes in pixels were chosen
_ROOM = ((-1.05, -0.75, -0.75), (1.05, 0.75, 0.8))
_HEAD_CENTRE, _HEAD_RADII = (0, 0, 0.1), (1.05, 0.75, 0.68)


def ramp(value: float, start: float, end: float) -> float:
    """Smoothly from 0 at `start` to 1 at `end`."""
    part = min(max((value - start) / (end - start), 0), 1)
    return part * part * (3 - 2 * part)


@dataclass(frozen=True)
class Pose:
    """The eye looks at `centre` from `distance`. Angles are in degrees."""

    centre: tuple[float, ...] = (-0.01, 0, -0.1)
    distance: float = 4.8
    azimuth: float = -112
    elevation: float = 18

    def moved(self, centre: Floats, distance: float | None = None) -> "Pose":
        distance = min(max(distance or self.distance, NEAREST), FARTHEST)
        return replace(self, centre=tuple(np.clip(centre, *_ROOM).tolist()), distance=distance)

    def turned(self, across: float, up: float) -> "Pose":
        return replace(self, azimuth=self.azimuth + across, elevation=min(max(self.elevation + up, -85), 85))

    @cached_property
    def axes(self) -> Floats:
        """Rows: the screen's right, its up, and forwards."""
        azimuth, elevation = math.radians(self.azimuth), math.radians(self.elevation)
        east, north, level, rise = (
            math.cos(azimuth),
            math.sin(azimuth),
            math.cos(elevation),
            math.sin(elevation),
        )
        return np.array(
            [(-north, east, 0), (-rise * east, -rise * north, level), (-level * east, -level * north, -rise)],
            "f4",
        )

    @cached_property
    def eye(self) -> Floats:
        eye: Floats = np.array(self.centre, "f4") - self.axes[2] * self.distance
        return eye

    @cached_property
    def remoteness(self) -> float:
        """About 1 where the eye passes through the shell, and 0 in the middle."""
        return float(np.linalg.norm((self.eye - _HEAD_CENTRE) / _HEAD_RADII))

    @cached_property
    def inside(self) -> float:
        """From 0, looking at the brain, to 1, among its memories."""
        return max(ramp(self.distance, 1.25, 0.5), ramp(self.remoteness, 1.5, 0.95))

    @property
    def is_inside(self) -> bool:
        return self.inside > 0.5

    @property
    def half_view(self) -> float:
        """Half the picture's width at a distance of 1. The view widens on the way in."""
        return math.tan(math.radians(15.25 + 17.75 * ramp(math.log(self.distance), 1.3, -0.9)))


HOME = Pose()


@dataclass(frozen=True)
class Lens:
    """A pose and a picture's size, in the widget's pixels."""

    pose: Pose
    width: int
    height: int
    pixel_ratio: float = 1

    @property
    def _extent(self) -> float:
        return max(min(self.width, self.height * 1.28), 1)

    @property
    def focal(self) -> float:
        return self._extent / 2 / self.pose.half_view

    @property
    def scale(self) -> float:
        """For glows, which grow with the picture."""
        return float((self._extent / _REFERENCE_WIDTH) ** 0.7)

    @property
    def device_size(self) -> tuple[int, int]:
        """Rounded up, or at a scale such as 150% the widget's last row would stay unpainted."""
        ratio = self.pixel_ratio
        return max(math.ceil(self.width * ratio), 1), max(math.ceil(self.height * ratio), 1)

    def project(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        """x, y and depth. Points behind the eye get a tiny depth, and so lie far off the screen."""
        # No matrix product: its threads would spin on the cores that software OpenGL needs.
        x, y, z = np.ascontiguousarray(points.T) - self.pose.eye[:, None]
        right, up, depth = (x * axis[0] + y * axis[1] + z * axis[2] for axis in self.pose.axes)
        depth = np.maximum(depth, 1e-4)
        magnification = self.focal / depth
        return self.width / 2 + right * magnification, self.height / 2 - up * magnification, depth

    def unproject(self, x: float, y: float, depth: float) -> Floats:
        ray = np.array([(x - self.width / 2) / self.focal, (self.height / 2 - y) / self.focal, 1])
        point: Floats = self.pose.eye + depth * ray @ self.pose.axes
        return point

    def matrix(self) -> Floats:
        """From the brain's space to OpenGL's clip space."""
        near, far = 0.02, 12
        view = np.c_[self.pose.axes, -self.pose.axes @ self.pose.eye]
        depth = view[2] * (far + near) / (far - near) - (0, 0, 0, 2 * far * near / (far - near))
        scale = 2 * self.focal
        return np.array([view[0] * scale / self.width, view[1] * scale / self.height, depth, view[2]], "f4")

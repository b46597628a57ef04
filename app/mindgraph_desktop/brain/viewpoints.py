"""Good places to look from."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from mindgraph_desktop.brain.lens import HOME, Floats, Lens, Pose

_TURNS = [(across, up) for across in range(-150, 181, 30) for up in (-25, 0, 25)]


def of_project(positions: Floats) -> Pose:
    """The whole lobe, from the opening view's side, where no other lobe hides it."""
    centre = positions.mean(0)
    reach = np.quantile(np.linalg.norm((positions - centre) @ HOME.axes[:2].T, axis=1), 0.95)
    return HOME.moved(centre, float(np.clip(0.75 + 3.2 * reach, 1.3, HOME.distance * 0.85)))


def of_memory(position: Floats, project: Floats, close: float, current: Pose) -> Pose:
    """Near enough to read, with the rest of its project behind it rather than the dark."""
    around = project[:: len(project) // 400 + 1] - position
    ways = around / (np.linalg.norm(around, axis=1, keepdims=True) + 1e-6)
    facing = replace(current, elevation=0).moved(position, close)

    def company(pose: Pose) -> float:
        ahead = pose.axes[2]
        inwards = -float(position @ ahead)
        return float(np.mean(ways @ ahead > 0.75) + 0.3 * inwards + 0.15 * ahead @ current.axes[2])

    return max((facing.turned(*turn) for turn in _TURNS), key=company)


def fanned(linked: Floats, lens: Lens) -> Floats:
    """Places around the centre for the memories linked to it, each on its own side, with room for cards.

    Linked memories are alike and so lie in a huddle, or else are in another lobe, out of view.
    """
    pose = lens.pose
    offsets = (linked - pose.centre) @ pose.axes.T
    angles = np.arctan2(offsets[:, 1], offsets[:, 0])
    # The selection's own card takes the left, so the turn begins and ends there.
    seats = np.linspace(-2.3, 2.3, max(len(linked), 4))
    if len(linked) < len(seats):
        choices = combinations(seats, len(linked))
        seats = np.array(min(choices, key=lambda some: np.abs(np.sort(angles) - some).sum()))
    places = linked.copy()
    for turn, (row, angle) in enumerate(zip(np.argsort(angles), seats, strict=True)):
        reach = 0.97 + 0.09 * (-1) ** turn
        across, up = min(0.25 * lens.width, 300) * np.cos(angle), min(0.29 * lens.height, 280) * np.sin(angle)
        places[row] = lens.unproject(
            lens.width / 2 + reach * across, lens.height / 2 - reach * up, pose.distance
        )
    return places


def zoomed(lens: Lens, factor: float, towards: Floats | None = None) -> Pose:
    """Closer, keeping `towards` where it is on the screen; or farther, drifting back to the whole brain."""
    pose = lens.pose
    centre = np.array(pose.centre)
    after = pose.moved(centre, pose.distance * factor)
    if factor > 1:
        homewards = (after.distance - pose.distance) / max(HOME.distance - pose.distance, 1e-6)
        return after.moved(centre + (HOME.centre - centre) * min(homewards, 1))
    if towards is None:
        return after
    factor = after.distance / pose.distance
    right, up, beyond = pose.axes @ (towards - centre)
    depth, new_beyond = pose.distance + beyond, beyond * factor**2
    shrink = (after.distance + new_beyond) * after.half_view / (max(depth, 1e-3) * pose.half_view)
    return after.moved(towards - np.array([right * shrink, up * shrink, new_beyond]) @ pose.axes)


def flown(pose: Pose, way: Floats, close: float) -> Pose:
    """After a step of flight. `way` is right, up and forwards, in parts of the distance."""
    right, up, forwards = way.tolist()
    # From afar, forwards closes in on the centre; once among the memories it carries the centre along.
    if pose.distance > close if forwards > 0 else pose.remoteness > 1 or pose.distance > 2 * close:
        pose = pose.moved(np.array(pose.centre), pose.distance * np.exp(-1.3 * forwards))
        forwards = 0
    return pose.moved(
        pose.centre + np.array([right, up, 1.6 * forwards]) @ pose.axes * min(pose.distance, 1.2)
    )

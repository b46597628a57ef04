"""Good places to look from."""

from dataclasses import replace

import numpy as np

from mindgraph_desktop.brain.lens import HOME, Floats, Lens, Pose

_TURNS = [(across, up) for across in (0, -20, 20, -40, 40, -65, 65) for up in (0, -22, 22)]


def of_project(positions: Floats) -> Pose:
    """The whole lobe, from the opening view's side, where no other lobe hides it."""
    centre = positions.mean(0)
    reach = np.quantile(np.linalg.norm((positions - centre) @ HOME.axes[:2].T, axis=1), 0.95)
    return HOME.moved(centre, float(np.clip(0.75 + 3.2 * reach, 1.3, HOME.distance * 0.85)))


def of_memory(position: Floats, linked: Floats, close: float, lens: Lens) -> Pose:
    """Near enough to read, and turned so that the linked memories spread out around it."""
    reaches = np.linalg.norm(linked - position, axis=1)
    near = reaches < 1.2 * close
    distance = (
        float(np.clip(2.7 * np.quantile(reaches[near], 0.75), 0.4 * close, 1.7 * close))
        if near.any()
        else close
    )
    facing = replace(lens.pose, elevation=4).moved(position, min(distance, 0.6))
    if not near.any():
        return facing

    def clarity(turn: tuple[int, int]) -> float:
        x, y, _ = replace(lens, pose=facing.turned(*turn)).project(np.vstack([position, linked[near]]))
        apart = np.hypot(x - x[:, None], y - y[:, None])[np.triu_indices(len(x), 1)]
        hidden = (np.abs(x / lens.width - 0.5) > 0.42) | (np.abs(y / lens.height - 0.5) > 0.38)
        return float(-(60 / (apart + 20)).sum() - hidden.sum() - np.hypot(*turn) / 500)

    return facing.turned(*max(_TURNS, key=clarity))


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

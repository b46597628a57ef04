"""The brain's colours."""

import colorsys
from functools import cache

import numpy as np

PROJECTS = ("#FFB23E", "#5CC8FF", "#F593C8", "#2FD6A3", "#808CFF", "#F4F08A", "#F2603F")
GENERAL = "#A9C1EE"

LINKS = {
    "supersedes": "#C9B8FF",
    "supports": "#45D6A8",
    "contradicts": "#FF7A66",
    "extends": "#6FB7FF",
    "prerequisite": "#F2D479",
    "related": "#93A3C2",
}

PANEL = "#0B0F18"
WHITE = "#FFFFFF"

_FURTHER = 48
_TONES = ((0.6, 0.72), (0.7, 0.9), (0.79, 0.9))  # lightness and saturation


def project_colour(slot: int | None) -> str:
    """The colour for a project's slot, which the owner never changes. General has none."""
    if slot is None:
        return GENERAL
    if slot < len(PROJECTS):
        return PROJECTS[slot]
    return _further_colours()[(slot - len(PROJECTS)) % _FURTHER]


@cache
def _further_colours() -> list[str]:
    """Each is the bright colour that is least like all before it."""
    choices = np.array([colorsys.hls_to_rgb(hue / 48, *tone) for hue in range(48) for tone in _TONES])
    choices = choices[choices @ (0.3, 0.59, 0.11) > 0.5]
    taken = [rgb(colour) for colour in (*PROJECTS, GENERAL)]
    for _ in range(_FURTHER):
        differences = np.linalg.norm((choices[:, None] - taken) * (1.1, 1.3, 0.8), axis=2)
        taken.append(tuple(choices[differences.min(1).argmax()]))
    return ["#" + bytes(round(part * 255) for part in colour).hex().upper() for colour in taken[-_FURTHER:]]


def link_colour(kind: str) -> str:
    return LINKS.get(kind, LINKS["related"])


def rgb(colour: str) -> tuple[float, float, float]:
    red, green, blue = bytes.fromhex(colour[1:])
    return red / 255, green / 255, blue / 255

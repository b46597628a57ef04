"""The brain's colours."""

import colorsys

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

TEXT = "#E9EEF7"
SOFT_TEXT = "#A9B4C8"
FAINT_TEXT = "#7F8BA3"
PANEL = "#0B0F18"
RULE = "#263044"
WHITE = "#FFFFFF"

_HUE_STEP = 0.618034  # the golden ratio: each new hue falls in the widest gap
_TONES = ((0.64, 0.72), (0.74, 0.95), (0.58, 0.80))  # lightness and saturation


def project_colour(slot: int | None) -> str:
    """The colour for a project's slot, which the owner never changes. General has none."""
    if slot is None:
        return GENERAL
    if slot < len(PROJECTS):
        return PROJECTS[slot]
    extra = slot - len(PROJECTS)
    channels = colorsys.hls_to_rgb((0.26 + extra * _HUE_STEP) % 1, *_TONES[extra % 3])
    return "#" + "".join(f"{round(channel * 255):02X}" for channel in channels)


def link_colour(kind: str) -> str:
    return LINKS.get(kind, LINKS["related"])


def rgb(colour: str) -> tuple[float, float, float]:
    red, green, blue = bytes.fromhex(colour[1:])
    return red / 255, green / 255, blue / 255

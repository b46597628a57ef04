"""The desktop window. It calls the owner through `mindgraph.client` and holds no rules of its own.

Nothing in this package is public.
"""

import os
import sys

from mindgraph.model.errors import MindGraphError
from mindgraph.model.places import Profile


def run(profile: Profile) -> int:
    """Show the profile's window until it is closed, or raise the one that is already open."""
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform not in ("win32", "darwin") and not any(map(os.environ.get, displays)):
        raise MindGraphError("there is no display for the window: use a desktop, or see `mindgraph --help`")
    try:
        from mindgraph_desktop.launch import launch
    except ImportError as error:
        raise MindGraphError(f"the window cannot load ({error}): install that library") from None
    return launch(profile)

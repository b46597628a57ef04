"""Running one of the `mindgraph` commands that need no owner, for a front end that cannot import them."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

from mindgraph.client.programs import mindgraph_command
from mindgraph.model.errors import MindGraphError
from mindgraph.model.places import Profile

_COMPLAINT = "mindgraph: "


def run_command(profile: Profile, command: str, *arguments: str, answers: Sequence[str] = ()) -> Any:
    """`command` is its words and options. `answers` are its lines on stdin, which is where secrets go."""
    hidden: dict[str, Any] = {}
    if sys.platform == "win32":
        hidden = {"creationflags": subprocess.CREATE_NO_WINDOW}
    done = subprocess.run(
        mindgraph_command(*command.split(), "--json", "--", *arguments),
        input="\n".join(answers).encode(errors="replace"),
        capture_output=True,
        env={**os.environ, "MINDGRAPH_HOME": str(profile.home), "MINDGRAPH_PROFILE": profile.name},
        **hidden,
    )
    if done.returncode == 0:
        return json.loads(done.stdout)
    last = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    if last.startswith(_COMPLAINT):
        raise MindGraphError(last.removeprefix(_COMPLAINT))
    raise MindGraphError(f"that failed unexpectedly: run `{profile.command(command)}` in a terminal")

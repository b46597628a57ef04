"""What a hook costs the agent, against a bare Python start: `python benchmarks/hooks.py`.

CPU time is that of the hook's own process. It runs in a throwaway home, on Linux or macOS.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mindgraph.client import Client
from mindgraph.client.programs import hook_command
from mindgraph.model.places import Profile, models_folder

ROUNDS = 25


def cost(command: list[str], event: dict[str, str]) -> tuple[float, float]:
    """CPU and wall time, in milliseconds."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(command, input=json.dumps(event).encode(), capture_output=True, check=True)
    wall, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime), 1000 * wall


def report(cases: dict[str, tuple[list[str], dict[str, str]]]) -> None:
    """The cases take turns, so that a busy machine slows them all alike."""
    cases = {"python -c pass": ([sys.executable, "-c", "pass"], {}), **cases}
    runs = [{name: cost(*case) for name, case in cases.items()} for _ in range(ROUNDS)]
    bare = statistics.median(run["python -c pass"][0] for run in runs)
    for name in cases:
        cpu, wall = (statistics.median(run[name][part] for run in runs) for part in (0, 1))
        print(f"{name:<34}{cpu:6.1f} ms CPU {cpu / bare:4.1f}×  {wall:6.1f} ms wall")


def main(home: Path) -> None:
    os.environ["MINDGRAPH_MODELS"] = str(models_folder())
    os.environ.pop("XDG_CONFIG_HOME", None)
    os.environ.update(
        HOME=str(home),
        MINDGRAPH_HOME=str(home / "data"),
        PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring",
    )
    transcript = home / "session.jsonl"
    line = {"type": "user", "sessionId": "s", "message": {"role": "user", "content": "Tidy the importer up"}}
    transcript.write_text(json.dumps(line) + "\n")
    event = {"session_id": "s", "transcript_path": str(transcript), "cwd": str(home / "project")}
    stop = event | {"hook_event_name": "Stop", "last_assistant_message": "Done. " * 200}
    script, client = [str(Path(sys.executable).with_name("mindgraph-hook"))], Client(Profile.named())
    try:
        client.call("remember", text="I prefer short functions.")
        start = event | {"hook_event_name": "SessionStart"}
        report({"Stop": (script, stop), "Stop, as `connect` sets it up": (hook_command(), stop)})
        report({"SessionStart": (script, start)})
    finally:
        client.stop()
    client.profile.manifest.write_text("no owner can start")
    report({"Stop, into the spool": (script, stop)})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))

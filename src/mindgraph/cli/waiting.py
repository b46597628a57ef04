"""Following the owner's long work with a progress bar."""

from collections.abc import Sequence
from pathlib import Path

from mindgraph.cli.root import Json, Session
from mindgraph.cli.terminal import warn

_PHASES = {
    "waiting": "Waiting for another import",
    "reading": "Reading",
    "distilling": "Finding memories",
    "reconciling": "Checking what has changed",
    "embedding": "Indexing by meaning",
}


def run_import(session: Session, paths: Sequence[Path], *, scripted: bool = False, wait: bool = True) -> Json:
    """Ctrl-C cancels it. Without `wait`, returns once the files have been read."""
    client, meter = session.client, session.meter
    report: Json = client.call(
        "start_import", paths=[str(path.absolute()) for path in paths], scripted=scripted
    )
    meter.follow_downloads()
    try:
        while not report["finished"] and (wait or report["phase"] in ("waiting", "reading")):
            meter.update(_PHASES[report["phase"]], report["done"], report["total"])
            report = client.call("import_status", id=report["id"], wait=0.3)
    except KeyboardInterrupt:
        report = client.call("cancel_import", id=report["id"]) | {"phase": "cancelled"}
    finally:
        meter.close()
    return report


def catch_up(session: Session) -> None:
    most: dict[str, int] = {}
    session.meter.follow_downloads()
    while not (reply := session.client.call("catch_up", wait=0.5))["finished"]:
        most = {phase: max(left, most.get(phase, 0)) for phase, left in reply["pending"].items()}
        phase = next((phase for phase in _PHASES if reply["pending"].get(phase)), "reconciling")
        session.meter.update(_PHASES[phase], most[phase] - reply["pending"][phase], most[phase])
    session.meter.close()
    for warning in reply["warnings"]:
        warn(warning)

"""The Python API: a few operations of the owner, for scripts."""

import os
import warnings
from datetime import date
from pathlib import Path
from typing import Any, Literal

from mindgraph.client import Client
from mindgraph.model.errors import InvalidInputError, MindGraphError
from mindgraph.model.places import Profile

Record = dict[str, Any]


class MindGraph:
    """A profile's memory, as the person sees it: walled and private records too.

    The owner is started when needed. Safe to share between threads. Failures raise `MindGraphError`.
    A time is a `datetime`, a `date` or ISO 8601 text, and is UTC if it names no zone.
    """

    def __init__(self, profile: str | None = None) -> None:
        self._client = Client(Profile.named(profile), on_notice=_warn)

    def remember(
        self,
        text: str,
        *,
        project: str | None = None,
        kind: str | None = None,
        at: date | str | None = None,
        replaces: str | None = None,
    ) -> Record:
        """Store the text as given, reconcile it with what is known, and return the memory."""
        return self._call("remember", text=text, project=project, kind=kind, at=_time(at), replaces=replaces)

    def recall(
        self,
        query: str,
        *,
        project: str | None = None,
        as_of: date | str | None = None,
        limit: int = 10,
        scope: Literal["all", "memories", "messages"] = "all",
    ) -> list[Record]:
        """Memories and messages with a `score`, the best first. `project` is a boost and not a filter."""
        reply = self._call(
            "recall", query=query, project=project, as_of=_time(as_of), limit=limit, scope=scope
        )
        return list(reply["results"])

    def brief(self, *, project: str | None = None, as_of: date | str | None = None) -> Record:
        """The briefing for a new session: its `text`, and the `memories` in it."""
        return self._call("brief", project=project, as_of=_time(as_of))

    def import_paths(self, *paths: str | os.PathLike[str]) -> Record:
        """Read files, folders and zips, and return the counts of what was new once it is searchable.

        A named path that cannot be read raises, after all the others have been taken in.
        """
        report = self._call("start_import", paths=[str(Path(path).expanduser().absolute()) for path in paths])
        try:
            while not report["finished"]:
                report = self._call("import_status", id=report["id"], wait=1)
        except KeyboardInterrupt:
            self._call("cancel_import", id=report["id"])
            raise
        if report["phase"] != "done":
            raise MindGraphError(report["error"] or "the import was cancelled: importing again adds the rest")
        if unread := [f"{p['path']}: {p['reason']}" for p in report["skipped"] if p["fatal"]]:
            raise InvalidInputError("; ".join(unread))
        return {name: report[name] for name in ("conversations", "messages", "memories", "skipped")}

    def _call(self, operation: str, /, **arguments: Any) -> Record:
        reply: Record = self._client.call(operation, **arguments)
        for warning in reply.get("warnings", ()):
            _warn(warning)
        return reply


def _time(moment: date | str | None) -> str | None:
    return moment.isoformat() if isinstance(moment, date) else moment


def _warn(text: str) -> None:
    warnings.warn(text, stacklevel=4)

"""Starts imports, and tells how they and the models' downloads are going."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from mindgraph.client.demo import DEMO_PROFILE, fill_demo
from mindgraph.model.places import Profile
from mindgraph_desktop.edits import Edits
from mindgraph_desktop.look.dialogs import choose_files, choose_folder
from mindgraph_desktop.remedies import held_purges, settings_section
from mindgraph_desktop.runner import Json, call
from mindgraph_desktop.state import State
from mindgraph_desktop.views.notices import Notice, Notices
from mindgraph_desktop.wording import amounts, count, dotted, file_names, file_problem, sentence

# Each phase's words, and where it starts and ends on the bar.
_PHASES = {
    "waiting": ("Waiting for its turn", 0, 0),
    "reading": ("Reading", 0, 0.25),
    "distilling": ("Finding what is worth remembering", 0.25, 0.55),
    "reconciling": ("Working out what is still true", 0.55, 0.8),
    "embedding": ("Making it searchable", 0.8, 1),
}
_MOST_NAMED = 4


class Importing(QObject):
    def __init__(self, window: QWidget, state: State, notices: Notices, edits: Edits) -> None:
        super().__init__(window)
        self._window, self._state, self._runner, self._notices = window, state, state.runner, notices
        self._edits = edits
        self._progress: dict[str, float] = {}
        self._finished: set[str] = set()
        self._warnings: list[str] = []
        self._has_offered = False
        self._runner.heard.connect(self._hear)
        state.status_changed.connect(self._follow_status)

    def start(self, paths: list[str]) -> None:
        for key in self._finished:  # this is the next try, after any that failed
            self._notices.dismiss(key)
        self._runner.write(call("start_import", paths=paths), self._begin)

    def choose_files(self) -> None:
        choose_files(self._window, "Import chats", self.start)

    def choose_folder(self) -> None:
        choose_folder(self._window, "Import a folder", lambda folder: self.start([folder]))

    def open_demo(self) -> None:
        if self._state.profile.name == DEMO_PROFILE:
            self._runner.write(fill_demo, self._begin)
        else:
            self._state.profile_wanted.emit(Profile(DEMO_PROFILE, self._state.profile.home))

    def _begin(self, report: Json | None) -> None:
        if report:
            self._show(report)
            self._state.refresh()

    def _hear(self, event: Json) -> None:
        if event["type"] == "import":
            self._show(event)
        elif event["type"] == "download":
            self._show_download(event)
        elif event["type"] == "connected":
            for key in self._progress.keys() - self._finished:  # its end may have passed unheard
                self._runner.run(call("import_status", id=key), self._show, partial(self._abandon, key))

    def _abandon(self, key: str, _problem: str) -> None:
        self._finished.add(key)
        self._notices.dismiss(key)

    def _follow_status(self) -> None:
        status = self._state.status
        for report in status["imports"]:
            if report["id"] not in self._progress:
                self._show(report)
        if status["warnings"] != self._warnings:
            self._warnings = status["warnings"]
            self._notices.dismiss("warnings")
            if self._warnings:
                self._notices.dismiss("download")
                detail = "\n".join(map(sentence, self._warnings[:2]))
                section = settings_section(detail)
                action = ("Settings", partial(self._state.settings_wanted.emit, section)) if section else None
                self._notices.show("warnings", Notice("bad", "Something needs attention", detail, action))

    def _show(self, report: Json) -> None:
        key = report["id"]
        if key in self._finished:
            return
        if report["finished"]:
            self._finished.add(key)
            self._notices.show(key, _outcome(report))
            self._offer_purges(report)
            self._offer_embedder()
            return
        words, start, end = _PHASES[report["phase"]]
        reached = start + (end - start) * report["done"] / max(report["total"], 1)
        self._progress[key] = max(reached, self._progress.get(key, 0))
        detail = dotted(words, f"{amounts(report)} so far" if report["messages"] else None)
        cancel = "Cancel", lambda: self._runner.run(call("cancel_import", id=key), self._show)
        title = f"Importing {file_names(report['paths'])}"
        self._notices.show(key, Notice("busy", title, detail, cancel, self._progress[key]))

    def _show_download(self, event: Json) -> None:
        done, total = event["done"], event["total"]
        if done >= total:
            self._notices.dismiss("download")
        else:
            detail = dotted(event["model"], f"{done / 1e6:.0f} of {total / 1e6:.0f} MB", "only needed once")
            self._notices.show(
                "download", Notice("busy", "Downloading a model", detail, None, done / total, 60)
            )

    def _offer_purges(self, report: Json) -> None:
        for problem in report["skipped"]:
            if key := held_purges(problem["reason"]):
                title = f"{file_names([problem['path']])} asks to erase things"
                detail = "Nothing was erased. Its purges wait until you agree."
                review = "Review…", partial(self._edits.agree_to_purges, problem["path"], key)
                self._notices.show(key, Notice("info", title, detail, review))

    def _offer_embedder(self) -> None:
        def switch(name: str) -> None:
            self._notices.dismiss("embedder")
            self._runner.run(call("embedder", use=name))

        def offer(reply: Json) -> None:
            if reply["suggested"] and not self._has_offered:
                self._has_offered = True
                title = f"{reply['not_english']:.0%} of what you wrote is not in English"
                detail = "The multilingual model searches it better. It is downloaded once."
                action = "Use it", lambda: switch(reply["suggested"])
                self._notices.show("embedder", Notice("info", title, detail, action))

        self._runner.run(call("embedder"), offer)


def _outcome(report: Json) -> Notice:
    name = file_names(report["paths"])
    skipped = [one for one in report["skipped"] if not held_purges(one["reason"])]
    problems = [file_problem(one) for one in skipped[:_MOST_NAMED]]
    if len(skipped) > _MOST_NAMED:
        problems.append(f"And {count(len(skipped) - _MOST_NAMED, 'other')}.")
    if report["error"]:
        return Notice("bad", f"Could not import {name}", sentence(report["error"]))
    if report["phase"] == "cancelled":
        detail = "What was read is kept. Drop it again to add the rest."
        return Notice("info", f"Stopped importing {name}", detail, seconds=10)
    if skipped and not report["found"]:
        return Notice("bad", f"Could not import {name}", "\n".join(problems))
    is_new = report["messages"] or report["memories"]
    title = f"Added {amounts(report)}" if is_new else f"Nothing new in {name}"
    if skipped:
        return Notice("bad", f"{title}, but not all could be read", "\n".join(problems))
    return Notice("good", title, f"From {name}" if is_new else "", seconds=8)

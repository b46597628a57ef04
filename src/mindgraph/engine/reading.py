"""Stores what the readers find, in batches, and keeps account of what was passed over."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from mindgraph.distill.workspaces import identify
from mindgraph.engine.archive.merging import Archive
from mindgraph.engine.browser.twins import without_captured_turns
from mindgraph.engine.capture import Capture
from mindgraph.engine.change import Change
from mindgraph.engine.intake import Arrival, take_in
from mindgraph.engine.writer import Writer
from mindgraph.model.conversations import Conversation
from mindgraph.model.errors import InvalidInputError
from mindgraph.sources.findings import Bookmark, Finding, Problem, Progress, Record, Tally
from mindgraph.store import Store

# Each batch is one transaction, and other writes wait for it.
_ROWS_AT_ONCE = 2_000
_CHARACTERS_AT_ONCE = 1_500_000
_MOST_PROBLEMS = 200
_HELD = (
    "its purges wait for your consent, and nothing was erased: if they are your own, "
    "`mindgraph forget {} --purge` shows what would go, and asks"
)


class Reading:
    def __init__(self, store: Store, writer: Writer, import_id: str | None) -> None:
        self._store = store
        self._writer = writer
        self._import_id = import_id
        self._identify = cache(identify)
        self._archive = Archive(import_id)
        self._has_records = False
        self._excluded_chats: set[str] = set()
        self._arrivals: list[Arrival] = []
        self._bookmarks: dict[str, dict[str, Any]] = {}
        self._rows = self._characters = 0
        self.capture = Capture.load(store)
        self.problems: list[Problem] = []
        self.passed_over: Counter[str] = Counter()
        self.found = 0  # messages and records, whether new or not

    def take(
        self, findings: Iterable[Finding], on_progress: Callable[[Progress], None] | None = None
    ) -> None:
        for finding in findings:
            match finding:
                case Conversation():
                    self._take_conversation(finding)
                case Record():
                    self._take_record(finding)
                case Bookmark(path, state):
                    self._bookmarks[path] = state
                case Problem():
                    self._note(finding)
                case Tally(what):
                    self.passed_over[what] += 1
                case Progress() if on_progress:
                    on_progress(finding)
            if self._rows + self._archive.waiting >= _ROWS_AT_ONCE or self._characters >= _CHARACTERS_AT_ONCE:
                self._flush()
        if self._archive.has_purges_waiting:  # so that the problems are complete for these files
            self._flush()

    def finish(self) -> None:
        """Store what is still waiting, also after a cancel."""
        self._flush()
        if self._has_records:
            self._writer.write(self._archive.close_windows)

    def _take_conversation(self, conversation: Conversation) -> None:
        folder = conversation.project and conversation.project.folder
        arrival = Arrival.redacted(conversation, self._identify(folder) if folder else None)
        if self.capture.excludes(self._store, arrival):
            self.passed_over["messages of excluded projects"] += len(conversation.messages)
            return
        self._arrivals.append(arrival)
        self.found += len(conversation.messages)
        self._rows += len(conversation.messages) + 1
        self._characters += sum(len(message.text) for message in conversation.messages)

    def _take_record(self, record: Record) -> None:
        if self.capture.excluded_projects and self._is_excluded(record):
            self.passed_over["records of excluded projects"] += 1
            return
        self._characters += len(str(record.fields.get("text")))
        try:
            if self._archive.accept(record):
                self.found += 1
                self._has_records = True
            else:
                self.passed_over["records of unknown types"] += 1
        except InvalidInputError as error:
            self._note(Problem(record.where.rpartition(":")[0], str(error), fatal=False))

    def _is_excluded(self, record: Record) -> bool:
        key, chat, project = (
            str(record.fields.get(name) or "") for name in ("id", "conversation", "project")
        )
        if not self.capture.excludes_name(project):
            return record.type == "message" and chat in self._excluded_chats
        self._excluded_chats.add(key)
        return True

    def _note(self, problem: Problem) -> None:
        if problem.fatal or len(self.problems) < _MOST_PROBLEMS:
            self.problems.append(problem)
        else:
            self.passed_over["further unreadable records"] += 1

    def _flush(self) -> None:
        arrivals, bookmarks = self._arrivals, self._bookmarks
        self._arrivals, self._bookmarks, self._rows, self._characters = [], {}, 0, 0

        def store(change: Change) -> None:
            if arrivals:
                take_in(change, without_captured_turns(change.store, arrivals), self._import_id)
            if self._archive.waiting:
                self._archive.store(change)
            change.store.bookmarks.put(bookmarks)

        if arrivals or bookmarks or self._archive.waiting:
            self._writer.write(store)
        for file, key in self._archive.held_under.items():
            if (problem := Problem(file, _HELD.format(key), fatal=False)) not in self.problems:
                self.problems.append(problem)

"""Merges records into the store. The outcome is the same in whatever order, and however often, they come."""

from collections.abc import Sequence

from mindgraph.engine.archive.admitting import admitted
from mindgraph.engine.archive.barring import only, sift
from mindgraph.engine.archive.chats import merge_conversations, merge_messages
from mindgraph.engine.archive.fields import Line
from mindgraph.engine.archive.lessons import merge_lessons
from mindgraph.engine.archive.lines import (
    ConversationLine,
    DecisionLine,
    DreamLine,
    EdgeLine,
    EntryLine,
    FileLine,
    HandoffLine,
    MemoryLine,
    MessageLine,
    ProjectLine,
    PurgeLine,
    TopicLine,
    VerdictLine,
    checked_line,
)
from mindgraph.engine.archive.memories import add_conclusions, close_windows, merge_statements
from mindgraph.engine.change import Change
from mindgraph.engine.purging.arriving import apply_purges
from mindgraph.engine.purging.holding import adopt_harmless, hold
from mindgraph.model.decisions import Action, Decision
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.ids import content_id
from mindgraph.model.memories import Edge, EdgeKind, Verdict
from mindgraph.model.purges import Purge
from mindgraph.sources.findings import Record
from mindgraph.store.dreams import Dream, Dreams
from mindgraph.store.memory_files import FileVersion, MemoryFiles
from mindgraph.store.merging import ProjectRow, ProjectRows
from mindgraph.store.topic_marks import TopicMark, TopicMarks

SYNCED = "sync"  # in place of an import's id, on all that another machine sent

# A project's purge erases what is in it by then, so these are stored before it is applied.
PLACING_ACTIONS = (Action.MOVE, Action.MERGE, Action.UNDO)
_VISIBILITY_ACTIONS = (Action.SHARE, Action.WALL, Action.HIDE)


class Archive:
    """The records of one import, or of some of sync's batches."""

    def __init__(self, import_id: str | None) -> None:
        self._import_id = import_id
        self._lineages: dict[str, str] = {}  # by file
        self._waiting: list[Line] = []
        self._set_aside: list[Line] = []
        self._ended: dict[str, MemoryLine] = {}
        self._superseded: dict[str, str] = {}
        self._has_fixed_verdicts = False
        self._has_reasons = False
        self._purges_files: dict[str, str] = {}  # by purge
        self._held: dict[str, list[Purge]] = {}  # by file
        self.held_under: dict[str, str] = {}  # by file: the id with which to agree to its purges
        self.met_purged = False

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @property
    def has_purges_waiting(self) -> bool:
        return bool(self._purges_files)

    def accept(self, record: Record) -> bool:
        """False for a type that this version does not know. Raises InvalidInputError for a bad record."""
        path, _, number = record.where.rpartition(":")
        try:
            line = checked_line(record.type, record.fields)
        except InvalidInputError as error:
            raise InvalidInputError(f"line {number} {error}") from None
        if line is None:
            return record.type == "directive"  # it follows from its entries
        if isinstance(line, MemoryLine) and not line.is_exact:  # a file's are not judged against each other
            line.lineage = self._lineages.setdefault(path, content_id("lineage", line.id))
        if isinstance(line, PurgeLine):
            self._purges_files[line.id] = path
        self._has_reasons |= isinstance(line, DecisionLine | VerdictLine)
        if not (isinstance(line, EdgeLine) and line.derived):
            self._waiting.append(line)
        return True

    def store(self, change: Change) -> None:
        given, self._waiting = self._set_aside + self._waiting, []
        self._apply_purges(change, given)
        titles = [chat.title for chat in only(ConversationLine, given)]
        sifted = sift(change.store, given, by_wording=self._import_id != SYNCED)
        lines, self._set_aside = sifted.kept, sifted.set_aside
        self.met_purged |= len(lines) < len(given) or titles != [
            c.title for c in only(ConversationLine, given)
        ]

        if projects := [ProjectRow(**dict(line)) for line in only(ProjectLine, lines)]:
            change.projects_changed |= change.store.table(ProjectRows).merge(projects)
        self._decide(change, only(DecisionLine, lines))
        merge_conversations(change, only(ConversationLine, lines), self._import_id)
        change.settle_projects()  # so that what follows is stored where it belongs, and need not move
        merge_messages(change, only(MessageLine, lines), self._import_id)
        self._store_memories(change, only(MemoryLine, lines))
        self._store_ties(change, only(VerdictLine, lines), only(EdgeLine, lines))
        merge_lessons(change, only(HandoffLine, lines), only(EntryLine, lines), self._import_id)
        _store_others(change, lines)

    def close_windows(self, change: Change) -> None:
        """Last of all. A file that was stripped of its decisions and verdicts explains no window."""
        close_windows(change, self._ended, self._superseded, self._import_id, has_reasons=self._has_reasons)

    def _apply_purges(self, change: Change, lines: Sequence[Line]) -> None:
        decisions = only(DecisionLine, lines)
        self._decide(change, admitted(change.store, [d for d in decisions if d.action in PLACING_ACTIONS]))
        files, self._purges_files = self._purges_files, {}
        purges = [Purge(line.id, line.at, line.marks) for line in only(PurgeLine, lines)]
        if not purges:
            return
        change.settle_projects()
        if self._import_id == SYNCED:
            decided = {d.target for d in decisions if d.action in _VISIBILITY_ACTIONS}
            apply_purges(change, purges, decided=decided)
            return
        harmful = adopt_harmless(change.store, purges)
        for purge in harmful:
            self._held.setdefault(files[purge.id], []).append(purge)
        for file in {files[purge.id] for purge in harmful}:
            self.held_under[file] = hold(change.store, self._held[file])

    def _decide(self, change: Change, lines: Sequence[DecisionLine]) -> None:
        if lines:
            change.adopt_decisions(
                [Decision(**dict(line)) for line in lines], synced=self._import_id == SYNCED
            )
            change.lessons_changed = True  # walls may have

    def _store_memories(self, change: Change, lines: Sequence[MemoryLine]) -> None:
        exact = [line for line in lines if line.is_exact]
        if exact and not self._has_fixed_verdicts:
            # The other history keeps its verdicts, so this one must, or the order of merging would matter.
            change.store.pairs.fix()
            self._has_fixed_verdicts = True
        merge_statements(change, exact, self._import_id)
        add_conclusions(change, [line for line in lines if not line.is_exact], self._import_id)
        self._ended |= {line.id: line for line in lines if line.valid_to or line.superseded_by}

    def _store_ties(self, change: Change, verdicts: Sequence[VerdictLine], edges: Sequence[EdgeLine]) -> None:
        if verdicts:
            change.settle_projects()  # a statement that moves loses its verdicts of `unrelated`
            change.adopt([Verdict(**dict(line)) for line in verdicts])
        self._superseded |= {edge.end: edge.start for edge in edges if edge.kind is EdgeKind.SUPERSEDES}
        change.link([Edge(e.start, e.end, e.kind) for e in edges if e.kind is not EdgeKind.SUPERSEDES])


def _store_others(change: Change, lines: Sequence[Line]) -> None:
    store = change.store
    for file in only(FileLine, lines):
        store.table(MemoryFiles).merge(FileVersion(**dict(file)))
    for dream in only(DreamLine, lines):
        store.table(Dreams).add(Dream(dream.id, dream.at, dream.automatic))
    if marks := [TopicMark(line.id, line.mark, line.revision) for line in only(TopicLine, lines)]:
        store.table(TopicMarks).merge(marks)
        change.lessons_changed = True

"""The entries of one type: a row of columns for each, with its passages' terms and vectors."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from mindgraph.model.times import to_micros
from mindgraph.model.vectors import DIMENSIONS
from mindgraph.search.columns import Codes, Column, Numbers, ranges
from mindgraph.search.entries import Entry, EntryType, passage_spans
from mindgraph.search.keywords import Keywords
from mindgraph.search.queries import Query
from mindgraph.search.vectors import Vectors
from mindgraph.search.words import terms

NO_ROW = -1
_ALWAYS, _NEVER = np.iinfo(np.int64).max, np.iinfo(np.int64).min
_LABELS = ("project", "source", "kind", "conversation", "speaker", "role")


class Shelf:
    """One thread writes while others read, with no lock between them.

    Rows and passages are only appended, and `size` counts a row once all of it is in place. A new
    text takes a new row, and the old one is erased.
    """

    def __init__(self, type: EntryType) -> None:
        self.type = type
        self.size = 0
        self.ids: list[str] = []
        self.rows: dict[str, int] = {}
        self.cites: list[tuple[str, ...]] = []
        self.successors: list[str | None] = []
        self.at = Column(np.int64)
        self.labels = {name: Column(np.int32) for name in _LABELS}
        self.codes = {name: Codes() for name in _LABELS}
        self.speakers: dict[int, str] = {}  # by code
        self.before = Column(np.int32)  # the neighbouring turns' rows
        self.after = Column(np.int32)
        self.keywords = Keywords()
        self.vectors = Vectors()
        self.owner = Column(np.int32)  # of each passage: its row and offsets
        self.start = Column(np.int32)
        self.end = Column(np.int32)
        self._first_passage = Column(np.int64)
        self._first_passage.extend([0])
        self._valid_to = Column(np.int64)
        self._position = Column(np.int64)
        self._text_hash = Column(np.int64)
        self._title_hash = Column(np.int64)
        self._turns: dict[int, set[int]] = {}  # the rows of each conversation

    def put(self, entries: Sequence[Entry]) -> None:
        """`entries` have distinct ids."""
        kept = {self.rows[entry.id]: entry for entry in entries if self._is_indexed(entry)}
        fresh = [entry for entry in entries if self.rows.get(entry.id) not in kept]
        replaced = {self.rows[entry.id]: entry for entry in fresh if entry.id in self.rows}
        rows = [*kept, *self._append(fresh)]
        touched = self._leave_conversations([*kept, *replaced])
        self._describe(rows, [*kept.values(), *fresh])
        self._link(touched | self._join_conversations(rows))
        for row, entry in replaced.items():
            if self._text_hash.values[row] == hash(entry.text):  # only its title has changed
                self.put_vectors({entry.id: self.vectors.get(self.passages(np.array([row]))[0]).tobytes()})
        self.size = len(self.ids)
        self._erase(list(replaced))

    def put_vectors(self, vectors: Mapping[str, bytes]) -> None:
        known = [name for name in vectors if name in self.rows]
        rows = np.array([self.rows[name] for name in known], np.int64)
        counts = (self._first_passage.values[rows + 1] - self._first_passage.values[rows]).tolist()
        fitting = [n for n, name in enumerate(known) if len(vectors[name]) == counts[n] * DIMENSIONS]
        if fitting:
            joined = np.frombuffer(b"".join([vectors[known[n]] for n in fitting]), np.int8)
            self.vectors.put(self.passages(rows[fitting])[0], joined.reshape(-1, DIMENSIONS))

    def remove(self, ids: Iterable[str]) -> None:
        rows = [self.rows.pop(name) for name in ids if name in self.rows]
        self._erase(rows)
        self._link(self._leave_conversations(rows))

    def passages(self, rows: Numbers) -> tuple[Numbers, Numbers]:
        """The rows' passages, and for each the place of its row."""
        first = self._first_passage.values
        return ranges(first[rows], first[rows + 1])

    def last_passage(self, rows: Numbers) -> Numbers:
        return np.asarray(self._first_passage.values[rows + 1] - 1)

    def term_count(self, rows: Numbers) -> Numbers:
        first = self._first_passage.values
        return self.keywords.length(first[rows], first[rows + 1])

    def labelled(self, label: str, value: str | None, size: int) -> NDArray[np.bool_]:
        return np.asarray(self.labels[label].values[:size] == self.codes[label].find(value))

    def visibility(self, query: Query) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """For each row that exists now: whether the query may see it, and whether it may match it.

        A memory whose window has closed is matched for the sake of its successor, and never shown.
        """
        size, as_of = self.size, to_micros(query.as_of)
        at, valid_to = self.at.values[:size], self._valid_to.values[:size]
        seen: NDArray[np.bool_] = (at <= as_of) & (valid_to != _NEVER)
        if query.since:
            seen &= at >= to_micros(query.since)
        if query.until:
            seen &= at <= to_micros(query.until)
        for label, value in (("project", query.only_project), ("kind", query.kind), ("source", query.source)):
            if value is not None:
                seen &= self.labelled(label, value, size)
        if query.no_project:
            seen &= self.labelled("project", None, size)
        for label, values in (("project", query.hidden_projects), ("conversation", query.hidden_ids)):
            if values:
                seen &= ~np.isin(self.labels[label].values[:size], list(map(self.codes[label].find, values)))
        seen[[row for name in query.hidden_ids if (row := self.rows.get(name, size)) < size]] = False
        current = seen & (as_of < valid_to)
        return current, seen if self.type == "memory" else current

    def _is_indexed(self, entry: Entry) -> bool:
        row = self.rows.get(entry.id)
        return row is not None and bool(
            self._text_hash.values[row] == hash(entry.text)
            and self._title_hash.values[row] == hash(_title(entry))
        )

    def _append(self, entries: Sequence[Entry]) -> range:
        rows = range(len(self.ids), len(self.ids) + len(entries))
        if not entries:
            return rows
        spans: list[tuple[int, int]] = []
        counts, passage_terms = [], []
        for entry in entries:
            own = passage_spans(entry.text)
            passage_terms += [terms(entry.text[start:end]) for start, end in own]
            if title := _title(entry):
                passage_terms[len(spans)] += terms(title)
            spans += own
            counts.append(len(own))
        self.owner.extend(np.repeat(rows, counts))
        self.start.extend([start for start, _ in spans])
        self.end.extend([end for _, end in spans])
        self._first_passage.extend(self._first_passage.values[-1] + np.cumsum(counts))
        self._text_hash.extend([hash(entry.text) for entry in entries])
        self._title_hash.extend([hash(_title(entry)) for entry in entries])
        for column in (self.at, self._position, self.before, self.after, *self.labels.values()):
            column.extend(np.full(len(rows), NO_ROW))
        self._valid_to.extend(np.full(len(rows), _NEVER))
        self.cites += [()] * len(rows)
        self.successors += [None] * len(rows)
        self.ids += [entry.id for entry in entries]
        self.keywords.add(passage_terms)
        self.rows.update(zip(self.ids[rows.start :], rows, strict=True))
        return rows

    def _describe(self, rows: list[int], entries: Sequence[Entry]) -> None:
        places = np.array(rows, np.int64)
        for label, column in self.labels.items():
            column.values[places] = self.codes[label].assign([getattr(entry, label) for entry in entries])
        self.at.values[places] = [to_micros(entry.at) for entry in entries]
        self._valid_to.values[places] = [_end_of(entry) for entry in entries]
        self._position.values[places] = [entry.position for entry in entries]
        for row, entry in zip(rows, entries, strict=True):
            self.cites[row] = entry.cites
            self.successors[row] = entry.superseded_by
        if names := {entry.speaker for entry in entries if entry.speaker}:
            self.speakers = self.speakers | {self.codes["speaker"].find(name): name for name in names}

    def _erase(self, rows: list[int]) -> None:
        if rows:
            self._valid_to.values[rows] = _NEVER
            passages = self.passages(np.array(rows))[0]
            self.keywords.erase(passages)
            self.vectors.erase(passages)

    def _conversations(self, rows: list[int]) -> list[tuple[int, int]]:
        if self.type == "memory":
            return []
        codes = self.labels["conversation"].values[rows].tolist()
        return [(row, code) for row, code in zip(rows, codes, strict=True) if code]

    def _leave_conversations(self, rows: list[int]) -> set[int]:
        turns = self._conversations(rows)
        for row, code in turns:
            self._turns[code].discard(row)
        return {code for _, code in turns}

    def _join_conversations(self, rows: list[int]) -> set[int]:
        turns = self._conversations(rows)
        for row, code in turns:
            self._turns.setdefault(code, set()).add(row)
        return {code for _, code in turns}

    def _link(self, conversations: set[int]) -> None:
        for code in conversations:
            if turns := self._turns[code]:
                rows = np.fromiter(turns, np.int64, len(turns))
                rows = rows[np.lexsort((rows, self.at.values[rows], self._position.values[rows]))]
                self.before.values[rows] = np.concatenate([[NO_ROW], rows[:-1]])
                self.after.values[rows] = np.concatenate([rows[1:], [NO_ROW]])


def _title(entry: Entry) -> str:
    return (entry.title or "") if entry.type == "message" and entry.position == 0 else ""


def _end_of(entry: Entry) -> int:
    if entry.forgotten:
        return _NEVER
    return to_micros(entry.valid_to) if entry.valid_to else _ALWAYS

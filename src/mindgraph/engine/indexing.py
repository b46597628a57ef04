"""Keeps the search index, which lives only in memory, in step with the store."""

import logging
import threading
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future
from functools import partial

from mindgraph.engine.change import Change
from mindgraph.engine.held_memories import HeldMemories
from mindgraph.engine.writer import Writer
from mindgraph.model.chunks import chunks
from mindgraph.model.errors import StoppingError
from mindgraph.model.memories import Ending, Memory
from mindgraph.search.entries import Entry
from mindgraph.search.index import Context, Hit, Index, Query
from mindgraph.search.lance import load_lancedb
from mindgraph.store import Store
from mindgraph.store.messages import StoredMessage
from mindgraph.vault.sealing import BrokenSealError

_MEMORIES_AT_ONCE = 20_000
_MESSAGES_AT_ONCE = 2_000
_MESSAGES_WORTH_WAITING_FOR = 20_000  # about three seconds' work
_FIRST_QUESTION_SECONDS = 2.0
# Scoring so many passages outright takes about 20 ms, which is not worth LanceDB's 125 MB.
_MOST_WITHOUT_TABLES = 25_000

_log = logging.getLogger(__name__)


class Indexer:
    """Everything reaches the index on the writer's thread, so a fill cannot overwrite a newer write."""

    def __init__(self, store: Store, writer: Writer) -> None:
        self._store = store
        self._writer = writer
        self.memories = HeldMemories()  # whole once a search has returned
        self._index = Index()
        self._index.hold_tables(True)
        self._has_tables = False
        self._can_answer: Future[None] = Future()
        self._has_had_turn: Future[None] = Future()
        self._is_full: Future[None] = Future()
        self._has_answered = threading.Event()
        self.problems: list[str] = []
        writer.observe(self._follow)

    def start(self, background: Callable[[], None]) -> None:
        """Where filling takes seconds, `background` starts only after the first question's turn."""
        if self._store.memories.count() <= _MEMORIES_AT_ONCE:
            background()
        else:
            self._has_had_turn.add_done_callback(lambda _: background())
        threading.Thread(target=self._fill, name="index", daemon=True).start()

    def search(self, query: Query, context: Context) -> tuple[list[Hit], bool]:
        """The hits, and whether all that was asked for was searched.

        After a start, a long history's messages follow its memories, the newest first.
        """
        self._can_answer.result()
        if query.scope == "messages":
            self._is_full.result()
        is_whole = query.scope == "memories" or self._is_full.done()
        try:
            return self._index.search(query, context), is_whole
        finally:
            self._has_answered.set()

    def may_be_stale(self, message: str) -> bool:
        """False only if neither it nor the turn before it stated a memory that has an ending."""
        if self.problems or not self._is_full.done():
            return True
        turns = (message, self._index.turn_before(message))
        return any(turn and self.memories.stated_an_ended_one(turn) for turn in turns)

    def _fill(self) -> None:
        try:
            self._in_turns(self._store.memories.ids(), _MEMORIES_AT_ONCE, self._load_memories)
            if self._store.messages.count() <= _MESSAGES_WORTH_WAITING_FOR:
                self._fill_messages()
            self._can_answer.set_result(None)
            self._build_tables_after_first_question()
            if not self._is_full.done():
                self._fill_messages()
        except Exception as error:
            if not isinstance(error, StoppingError):
                _log.exception("The index could not be filled")
            for future in (self._can_answer, self._has_had_turn, self._is_full):
                if not future.done():
                    future.set_exception(error)

    def _fill_messages(self) -> None:
        self._in_turns(self._store.messages.ids(), _MESSAGES_AT_ONCE, self._load_messages)
        self._is_full.set_result(None)

    def _build_tables_after_first_question(self) -> None:
        """Importing LanceDB would hold up the question that the owner was started for, so that goes first."""
        if self._store.memories.count() + self._store.messages.count():
            self._has_answered.wait(_FIRST_QUESTION_SECONDS)
        if self._is_large:
            load_lancedb()
        self._has_had_turn.set_result(None)
        self._writer.between_writes(self._build_tables_if_due)

    def _build_tables_if_due(self) -> None:
        if not self._has_tables and self._has_had_turn.done() and self._is_large:
            self._has_tables = True
            self._index.hold_tables(False)

    @property
    def _is_large(self) -> bool:
        return self._index.passage_count > _MOST_WITHOUT_TABLES

    def _in_turns(self, ids: Sequence[str], size: int, load: Callable[[Sequence[str]], None]) -> None:
        for some in chunks(ids, size):
            try:
                self._writer.between_writes(partial(load, some))
            except BrokenSealError as error:  # all but the damaged record can still be searched
                self.problems = [str(error)]
                if len(some) > 1:
                    self._in_turns(some, (len(some) + 1) // 2, load)

    def _follow(self, change: Change) -> None:
        if change.vectors_discarded:
            self._index.clear_vectors()
        if change.gone_memories:
            self._index.remove("memory", list(change.gone_memories))
            self.memories.remove(change.gone_memories)
        if change.erased_messages:
            self._index.remove("message", list(change.erased_messages))
        self._put_memories(change.memories)
        self._put_memory_vectors(change.embedded_statements)
        self._put_messages(change.new_messages)
        for some in chunks(list(change.changed_messages), _MESSAGES_AT_ONCE):
            self._load_messages(some)
        self._put_message_vectors(change.embedded_messages)
        if change.purged:
            self._index.drop_erased()
        self._build_tables_if_due()

    def _load_memories(self, ids: Sequence[str]) -> None:
        self._put_memories(list(self._store.memories.get(ids).values()))

    def _load_messages(self, ids: Sequence[str]) -> None:
        self._put_messages(list(self._store.messages.get(ids).values()))
        self._put_message_vectors(ids)
        self._build_tables_if_due()

    def _put_memories(self, memories: Sequence[Memory]) -> None:
        if not memories:
            return
        ids = [memory.id for memory in memories]
        said_in = self._store.memories.said_in(ids)
        self.memories.put(memories, said_in)
        origins = self._store.memories.origins(said_in)
        entries = []
        for memory in memories:
            conversation, source = origins.get(memory.id) or (None, memory.origin)
            entries.append(
                Entry(
                    id=memory.id,
                    type="memory",
                    text=memory.text,
                    at=memory.valid_from,
                    project=memory.project,
                    source=source,
                    kind=memory.kind,
                    conversation=conversation,
                    speaker=memory.speaker,
                    valid_to=memory.valid_to,
                    forgotten=memory.ending is Ending.FORGOTTEN,
                    cites=memory.sources,
                    superseded_by=memory.superseded_by,
                )
            )
        self._index.put(entries)
        self._index.put_vectors("memory", self._store.statement_vectors.as_bytes(ids))

    def _put_memory_vectors(self, statements: Collection[str]) -> None:
        if statements:
            # A memory is found by the vector of its first statement, whose id it bears.
            memories = set(self._store.memories.holding(statements).values()).intersection(statements)
            self._index.put_vectors("memory", self._store.statement_vectors.as_bytes(memories))

    def _put_messages(self, messages: Sequence[StoredMessage]) -> None:
        if not messages:
            return
        conversations = self._store.conversations.get({stored.message.conversation for stored in messages})
        entries = []
        for stored in messages:
            message, conversation = stored.message, conversations[stored.message.conversation]
            entries.append(
                Entry(
                    id=message.id,
                    type="message",
                    text=message.text,
                    at=message.at,
                    project=conversation.project,
                    source=conversation.source,
                    conversation=conversation.id,
                    position=stored.position,
                    title=conversation.title,
                    role=message.role,
                    speaker=message.speaker,
                    valid_to=stored.withdrawn_at,
                )
            )
        self._index.put(entries)

    def _put_message_vectors(self, ids: Collection[str]) -> None:
        if ids:
            self._index.put_vectors("message", self._store.message_vectors.as_bytes(ids))

"""The memories that the index holds, so that recall need not fetch them: a query costs milliseconds."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from mindgraph.model.memories import Memory


class HeldMemories:
    """One thread writes while others read."""

    def __init__(self) -> None:
        self._by_id: dict[str, Memory] = {}
        self._said_in: dict[str, str] = {}
        self._endings: Counter[str] = Counter()  # for each message, the memories in it that have an ending

    def get(self, ids: Collection[str]) -> dict[str, Memory]:
        return {key: memory for key in ids if (memory := self._by_id.get(key))}

    def said_in(self, ids: Collection[str]) -> dict[str, str]:
        return {key: chat for key in ids if (chat := self._said_in.get(key))}

    def stated_an_ended_one(self, message: str) -> bool:
        return message in self._endings

    def put(self, memories: Iterable[Memory], said_in: Mapping[str, str]) -> None:
        self._said_in.update(said_in)
        for memory in memories:
            before, self._by_id[memory.id] = self._by_id.get(memory.id), memory
            if memory.ending:
                self._endings.update(memory.sources)
            if before:
                self._discount(before)
                if memory.id not in said_in:
                    self._said_in.pop(memory.id, None)

    def remove(self, ids: Iterable[str]) -> None:
        for key in ids:
            self._said_in.pop(key, None)
            if memory := self._by_id.pop(key, None):
                self._discount(memory)

    def _discount(self, memory: Memory) -> None:
        for message in memory.sources if memory.ending else ():
            self._endings[message] -= 1
            if not self._endings[message]:
                del self._endings[message]

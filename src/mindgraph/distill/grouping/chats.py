"""A conversation as grouping reads it: its title, and what the person typed without what they pasted."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from mindgraph.distill.extraction.pasted import typed_passages
from mindgraph.store import Store
from mindgraph.store.sketches import OPENING_MESSAGES, Sketches

_GIST_CHARACTERS = 400


@dataclass(frozen=True, slots=True)
class Chat:
    title: str
    typed: list[str]

    @property
    def gist(self) -> str:
        """What is embedded. The opening messages share the room, so that a long one cannot take it all."""
        opening, room = [], _GIST_CHARACTERS
        texts = self.typed[:OPENING_MESSAGES]
        for number, text in enumerate(texts):
            opening.append(text[: room // min(2, len(texts) - number)])
            room -= len(opening[-1])
        return " ".join(" ".join([f"{self.title[:100]}." if self.title else "", *opening]).split())


def read_chats(store: Store, ids: Collection[str], messages: int = OPENING_MESSAGES) -> dict[str, Chat]:
    wanted = store.table(Sketches).typed_ids(ids, messages)
    found, typed = store.messages.get(wanted), defaultdict(list)
    for message in (found[key].message for key in wanted if key in found):
        typed[message.conversation].append("\n".join(text for _, text in typed_passages(message.text)))
    return {key: Chat(c.title or "", typed[key]) for key, c in store.conversations.get(ids).items()}

"""Makes conversations of Gemini's activity log, which has one row for each prompt."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile

from mindgraph.model.conversations import Conversation, Message, Role
from mindgraph.model.ids import content_id, conversation_id
from mindgraph.sources.findings import Tally
from mindgraph.sources.text import tidy, title_from

SOURCE = "gemini"

_PAUSE = timedelta(minutes=30)  # a longer one starts a new conversation
_PREFIX_WORDS = 4
_KNOWN_PREFIX = re.compile(
    r"(?:Prompted:?|Eingegebener Prompt:|Wysłano zapytanie:|Pokyn|送信したメッセージ:)(?:\s+|$)"
)
_NO_PROMPT = re.compile(r"(?:Used|Gave feedback|Created|Selected|Cleared|Answered|Provided feedback)\b")
# A prefix ends in a colon or a no-break space, wherever the language marks its end at all.
_MARKED_PREFIX = re.compile(r"[^\n:：\xa0]{1,40}(?:\xa0?:\s|：\s?|\xa0)")


@dataclass(frozen=True, slots=True)
class Row:
    title: str  # a prefix in the account's language, then the prompt
    answer: str
    at: datetime | None
    chat: str = ""  # Gemini's id, which few exports have


def conversations(rows: list[Row], fallback_time: datetime) -> Iterator[Conversation | Tally]:
    """`rows` are in the file's order, which is newest first."""
    learned = _learn_prefix([row.title for row in rows if row.answer and not _is_known(row.title)])
    turns = []
    at = next((row.at for row in reversed(rows) if row.at), fallback_time)
    for row in reversed(rows):
        at = row.at or at
        prompt = _prompt(row, learned)
        if prompt is None or not (prompt or row.answer):
            yield Tally("activity rows that are not prompts")
        else:
            turns.append((at, prompt, row))
    turns.sort(key=lambda timed: timed[0])

    chats: dict[str, list[Message]] = {}
    current, previous = "", None
    for at, prompt, row in turns:
        key = turn_key(row.at, prompt)
        if not row.chat and row.at:
            if previous is None or at - previous > _PAUSE:
                current = key
            previous = at
        id_ = conversation_id(SOURCE, row.chat or (current if row.at else key))
        chats.setdefault(id_, []).extend(turn(id_, key, at, prompt, row.answer))
    for id_, messages in chats.items():
        distinct = list({message.id: message for message in messages}.values())
        yield Conversation(id_, SOURCE, title_from(distinct[0].text), messages=distinct)


def turn_key(at: datetime | None, prompt: str) -> str:
    """To the second, so that the JSON and the HTML export agree."""
    return content_id(int(at.timestamp()) if at else None, " ".join(prompt.split()))


def turn(conversation: str, key: str, at: datetime, prompt: str, answer: str) -> list[Message]:
    return [
        Message(content_id("message", SOURCE, key, role), conversation, role, text, at)
        for role, text in ((Role.USER, prompt), (Role.ASSISTANT, answer))
        if text
    ]


def _is_known(title: str) -> bool:
    return bool(_KNOWN_PREFIX.match(title) or _NO_PROMPT.match(title))


def _prompt(row: Row, learned: str) -> str | None:
    if known := _KNOWN_PREFIX.match(row.title):
        return tidy(row.title[known.end() :])
    if learned and row.title.startswith(learned):
        return tidy(row.title.removeprefix(learned))
    return tidy(row.title) if row.answer and not learned and not _NO_PROMPT.match(row.title) else None


def _learn_prefix(titles: list[str]) -> str:
    """What the answered rows of an unknown language start with."""
    marked = Counter(found[0] for title in titles if (found := _MARKED_PREFIX.match(title)))
    for prefix, count in marked.most_common(1):
        if count * 2 > len(titles):
            return prefix
    for word, count in Counter(title.partition(" ")[0] for title in titles).most_common(1):
        if count > 1 and count * 2 > len(titles):
            openings = [
                title.split(" ", _PREFIX_WORDS)[:-1] for title in titles if title.startswith(f"{word} ")
            ]
            shared = list(takewhile(lambda words: len(set(words)) == 1, zip(*openings, strict=False)))
            # A few prompts may well share their first words too.
            return "".join(f"{words[0]} " for words in (shared if count >= 5 else shared[:1]))
    return ""

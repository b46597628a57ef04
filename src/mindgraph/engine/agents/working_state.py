"""A terminal's automatic handoff, from its latest prompts, open to-dos, decisions and last reply."""

import re

from mindgraph.distill.wording import words
from mindgraph.engine.change import Change
from mindgraph.engine.lessons.handing_off import keep_handoff
from mindgraph.model.conversations import Role
from mindgraph.model.times import from_micros, now
from mindgraph.store import Store
from mindgraph.store.terminals import Terminal, Terminals

_PROMPTS_READ, _PROMPTS_KEPT, _MOST_DECISIONS, _MOST_TODOS = 12, 3, 6, 8
_PROMPT_LENGTH, _REPLY_LENGTH = 200, 400
_FEWEST_WORDS = 4  # "yes, go ahead" says nothing about the work
_CODE = re.compile(r"```.*?(?:```|$)", re.DOTALL)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+")


def keep_working_state(change: Change, terminal: Terminal) -> None:
    store, conversation = change.store, terminal.conversation
    if not (conversation and terminal.worked_at):
        return
    prompts, stale = _latest(store, conversation, Role.USER, _PROMPTS_READ)
    telling = [p for p in prompts if len(words(p)) >= _FEWEST_WORDS or not p.isascii()] or prompts[:1]
    reply = terminal.reply or next(iter(_latest(store, conversation, Role.ASSISTANT, 1)[0]), "")
    if terminal.last_message in stale:
        reply = ""  # it would bring back what that prompt said
    todos = [todo for todo in terminal.todos.get("open", {}).values() if todo not in terminal.finished]
    if not (telling or todos or reply or stale):
        return
    decided = store.table(Terminals).decisions(conversation, now(), _MOST_DECISIONS)
    decisions = store.memories.get(decided)
    sentences = [
        sentence.strip() for sentence in _SENTENCE_END.split(_CODE.sub("", reply)) if sentence.strip()
    ]
    asked = sentences[-1:] if sentences and sentences[-1].endswith(("?", "？")) else []
    said = " ".join(sentences[: len(sentences) - len(asked)])
    latest, *earlier = [_short(prompt, _PROMPT_LENGTH) for prompt in telling[:_PROMPTS_KEPT]] or [""]
    keep_handoff(
        change,
        at=from_micros(terminal.worked_at),
        project=terminal.project,
        active_work=(latest or next(iter(todos), "A Claude Code session"))
        + (f" (before that: {' / '.join(earlier)})" if earlier else ""),
        key_decisions=[decisions[key].text for key in decided],
        open_questions=[_short(question, _PROMPT_LENGTH) for question in asked],
        next_actions=todos[:_MOST_TODOS],
        operator_state=f"Last reply: {_both_ends(said, _REPLY_LENGTH)}" if said else None,
        terminal=terminal.session,
        automatic=True,
        conversation=conversation,
    )


def _latest(store: Store, conversation: str, role: Role, count: int) -> tuple[list[str], set[str]]:
    """The texts, the latest first, and the ids of those left out for stating what no longer holds."""
    ids = store.table(Terminals).latest_messages(conversation, role, count)
    if not ids:
        return [], set()
    stale = {found.message for found in store.memories.staleness(ids, now())}
    messages = store.messages.get(ids)
    return [messages[key].message.text for key in ids if key not in stale], stale


def _short(text: str, length: int) -> str:
    line = " ".join(_CODE.sub("[code]", text).split())
    return line if len(line) <= length else (line[:length].rpartition(" ")[0] or line[:length]) + "…"


def _both_ends(text: str, length: int) -> str:
    """A reply opens with what was done, and closes with what is left."""
    if len(text) <= length:
        return text
    ending = text[-length // 2 :]
    return f"{_short(text, length // 2)} {ending.partition(' ')[2] or ending}"

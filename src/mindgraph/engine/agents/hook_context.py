"""What a hook tells the model: a briefing, the working state after a compaction, or a few apt memories."""

from collections.abc import Iterator
from dataclasses import dataclass

from mindgraph.attention.handoffs import AUTOMATIC_LIFETIME, is_visible
from mindgraph.client.hook_events import DOCTOR, PROMPT_EVENT
from mindgraph.distill.wording import words
from mindgraph.engine.agents.hook_event import HookEvent
from mindgraph.engine.caller import Caller
from mindgraph.engine.change import Change
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import perform
from mindgraph.engine.records import Json
from mindgraph.engine.visibility import sight_of
from mindgraph.model.handoffs import Handoff
from mindgraph.model.times import now, to_micros
from mindgraph.sources.text import INJECTED_TAG, defused, tidy
from mindgraph.store.handoffs import Handoffs
from mindgraph.store.terminals import Terminals

_LONGEST_CONTEXT = 9_900  # from 10,001 characters on, Claude Code shows only a preview
_LONGEST_STATE = 3_000
_SECONDS_FOR_CAPTURES = 5
_MOST_GIVEN = 300
_CANDIDATES, _MOST_APT = 8, 3
_LONGEST_QUERY, _LONGEST_MEMORY = 1_000, 400
_FEWEST_WORDS = 3
_CLEARLY_APT = -6.0  # the reranker's logit; an order is no question, and unrelated pairs score about -11
_OPENING, _CLOSING = f"<{INJECTED_TAG}>", f"</{INJECTED_TAG}>"


@dataclass(frozen=True, slots=True)
class _Told:
    lines: list[str]
    memories: list[str]
    others: tuple[str, ...] = ()


def context_for(engine: Engine, agent: Caller, event: HookEvent) -> str:
    """Framed, so that it is never captured again, or empty."""
    name = event.hook_event_name
    if event.source == DOCTOR:
        perform(engine, agent, "brief", {})
        return _framed(["The hook works."])
    if name == "SubagentStart" and not event.agent_type:
        return ""
    told = _apt(engine, agent, event) if name == PROMPT_EVENT else _briefing(engine, agent, event)
    text = _framed(told.lines) if told.lines else ""

    def keep(change: Change) -> None:
        terminals = change.store.table(Terminals)
        terminal = terminals.get(event.session)
        if name == "SessionStart":
            terminal.briefed_at = to_micros(agent.at)
            terminal.given = terminal.given if event.source == "resume" else []
        terminal.given = list(dict.fromkeys(terminal.given + told.memories))[-_MOST_GIVEN:]
        terminals.put(terminal)

    if event.session and (text or name == "SessionStart"):
        engine.writer.write(keep)
    if text:
        who = f"Claude Code ({event.agent_type[:40]})" if name == "SubagentStart" else "Claude Code"
        engine.hooks.log.note(agent, who, name, text, [*told.others, *told.memories])
    return text


def _briefing(engine: Engine, agent: Caller, event: HookEvent) -> _Told:
    engine.hooks.catch_up(engine.background, _SECONDS_FOR_CAPTURES)
    brief = perform(engine, agent, "brief", {"client": "claude-code", "explain": True})
    body = "" if brief["is_empty"] else brief["text"].removeprefix(_OPENING).removesuffix(_CLOSING).strip()
    shown = {item["id"]: item for item in brief["reasons"] if item["type"] != "topic"}
    state = ""
    if event.source == "compact" and (own := _own_handoff(engine, agent, event)):
        state = "\n".join(_working_state(engine, event, own))[:_LONGEST_STATE] + "\n"
        if own.id in shown:
            body = body.replace(shown[own.id]["line"], "- This session's own, as above.")
    lines = [text for text in (state, body) if text]
    return _Told(lines, [memory["id"] for memory in brief["memories"]], tuple(shown))


def _own_handoff(engine: Engine, agent: Caller, event: HookEvent) -> Handoff | None:
    handoffs = engine.store.table(Handoffs)
    terminal = handoffs.terminal_hash(event.session)
    recent = handoffs.between(agent.at - AUTOMATIC_LIFETIME, now())
    own = next((handoff for handoff in recent if handoff.terminal == terminal), None)
    return own if own and not own.closed_at and is_visible(own, sight_of(engine.store, agent)) else None


def _working_state(engine: Engine, event: HookEvent, own: Handoff) -> Iterator[str]:
    yield "This session's working state before the compaction:"
    yield f"- Asked for: {own.active_work}"
    yield from (f"- Still to do: {todo}" for todo in own.next_actions)
    yield from (f"- Decided: {decision}" for decision in own.key_decisions)
    yield from (f"- Open question: {question}" for question in own.open_questions)
    yield from (
        f"- Finished: {task}" for task in engine.store.table(Terminals).get(event.session).finished[-5:]
    )
    if own.operator_state:
        yield f"- {own.operator_state}"


def _apt(engine: Engine, agent: Caller, event: HookEvent) -> _Told:
    """Silence is the usual answer: what is added here stays in the context for the rest of the session."""
    prompt = tidy(event.prompt)[:_LONGEST_QUERY]
    is_typed = event.source != "system" and not prompt.startswith(("<", "/", "!"))
    if not is_typed or (prompt.isascii() and len(words(prompt)) < _FEWEST_WORDS):
        return _Told([], [])
    terminal = engine.store.table(Terminals).get(event.session)
    asked = {"query": prompt, "scope": "memories", "limit": _CANDIDATES, "rerank": False}
    found: list[Json] = [
        memory
        for memory in perform(engine, agent, "recall", asked)["results"]
        if memory["id"] not in terminal.given and (memory["conversation"] or "") != terminal.conversation
    ]
    reranker = engine.models.reranker.get() if found else None
    if reranker is None:
        return _Told([], [])
    logits = reranker.score(prompt, [memory["text"] for memory in found], tokens=2_000, seconds=1)
    ranked = sorted(zip(logits, found, strict=False), key=lambda pair: -pair[0])
    apt = [memory for logit, memory in ranked if logit >= _CLEARLY_APT][:_MOST_APT]
    lines = [
        f"[{memory['id']}] {' '.join(memory['text'].split())[:_LONGEST_MEMORY]} "
        f"({', '.join(filter(None, (memory['kind'], memory['project'], memory['valid_from'][:10])))})"
        + (" DISPUTED" if memory.get("disputed") else "")
        for memory in apt
    ]
    return _Told(lines and ["From the user's memory:", *lines], [memory["id"] for memory in apt])


def _framed(lines: list[str]) -> str:
    body = defused("\n".join(lines))
    # Claude Code counts in UTF-16.
    body = body.encode("utf-16-le")[: 2 * _LONGEST_CONTEXT].decode("utf-16-le", "ignore")
    return f"{_OPENING}\n{body}\n{_CLOSING}"

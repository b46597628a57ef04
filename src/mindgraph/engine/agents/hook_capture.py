"""What is kept from a hook event: the transcript, a summary, a teammate's findings, a finished task."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from mindgraph.distill.projects import ensure_project
from mindgraph.distill.reports import findings
from mindgraph.distill.wording import differ_in_substance, overlap
from mindgraph.distill.workspaces import identify
from mindgraph.engine.agents.hook_event import HookEvent
from mindgraph.engine.agents.working_state import keep_working_state
from mindgraph.engine.caller import Caller
from mindgraph.engine.change import Change
from mindgraph.engine.intake import Arrival, take_in
from mindgraph.engine.reading import Reading
from mindgraph.engine.writer import Writer
from mindgraph.model.conversations import Conversation, Message, ProjectHint, Role
from mindgraph.model.ids import content_id, conversation_id
from mindgraph.model.memories import Kind, Origin, Statement
from mindgraph.model.purges import Marked
from mindgraph.model.times import to_micros
from mindgraph.sources.formats.claude_code import SOURCE
from mindgraph.sources.reading import read
from mindgraph.sources.redaction import redact
from mindgraph.sources.text import opening_tags, tidy, without_elements
from mindgraph.sources.todos import follow_todos
from mindgraph.store import Store
from mindgraph.store.purges import Purges
from mindgraph.store.terminals import Terminal, Terminals

_FINDING_SIGNAL, _TASK_SIGNAL = 0.75, 0.6
_ECHO = 0.8  # the share of words above which a finding only repeats what its teammate was told
_LATEST_MESSAGES = 3
_MOST_FINISHED = 50
_LONGEST_REPLY = 4_000
_ANALYSIS = opening_tags("analysis")
_SUMMARY = re.compile(r"<summary>(.*)</summary>", re.DOTALL)


def capture(store: Store, writer: Writer, caller: Caller, event: HookEvent) -> None:
    """Nothing is kept while capture is paused, or from an excluded folder or project."""
    name, terminals = event.hook_event_name, store.table(Terminals)
    if name == "SubagentStop" and not event.agent_type:  # Claude Code's own, such as the summariser
        return
    reading = Reading(store, writer, None)
    hint = ProjectHint(folder=event.cwd) if event.cwd else None
    main = Conversation(conversation_id(SOURCE, event.session), SOURCE, project=hint)
    arrival = Arrival(main, identify(event.cwd) if event.cwd else None)
    transcript = _transcript(event.transcript_path)
    is_barred = (
        reading.capture.paused
        or reading.capture.excludes(store, arrival)
        or bool(transcript and reading.capture.excludes_path(transcript))
    )
    todos = terminals.get(event.session).todos
    if not is_barred:
        for path in filter(None, (transcript, _transcript(event.agent_transcript_path))):
            marks, excluded = store.bookmarks.get, reading.capture.excludes_path
            reading.take(read(path, bookmarks=marks, excluded=excluded, scripted=event.scripted, named=False))
        reading.finish()
    if transcript and not is_barred:
        context = (store.bookmarks.get(str(transcript)) or {}).get("context", {})
        arrival = replace(arrival, conversation=replace(main, id=context.get("conversation", main.id)))
        is_barred = bool(context.get("sdk") or context.get("observer")) and not event.scripted
        todos = follow_todos(transcript, todos)

    def work(change: Change) -> None:
        terminal = terminals.get(event.session)
        is_latest = to_micros(caller.at) >= terminal.captured_at
        terminal.captured_at = max(terminal.captured_at, to_micros(caller.at))
        if store.table(Purges).marked(Marked.CONVERSATION, [arrival.conversation.id]):
            return
        if not is_barred:
            terminal.todos = todos
            _Keeping(change, caller, event, arrival, terminal).run(is_latest=is_latest)
        terminals.put(terminal)

    if event.session:
        writer.write(work)


def _transcript(given: str) -> Path | None:
    """Never a folder or a file of another kind, whatever an event may name."""
    path = Path(os.path.normpath(given))
    return path if path.is_absolute() and path.suffix == ".jsonl" and os.path.isfile(path) else None  # noqa: PTH113


@dataclass(frozen=True, slots=True)
class _Keeping:
    change: Change
    caller: Caller
    event: HookEvent
    arrival: Arrival
    terminal: Terminal

    def run(self, *, is_latest: bool) -> None:
        event, terminal, store = self.event, self.terminal, self.change.store
        terminal.conversation = main = self.arrival.conversation.id
        match event.hook_event_name:
            case "Stop" if is_latest:
                terminal.reply = redact(tidy(event.last_assistant_message))[:_LONGEST_REPLY]
            case "PostCompact":
                self._summary(main)
            case "SubagentStop":
                self._report(main)
            case "TaskCompleted":
                self._task(main)
        # Opening an old session and closing it again is no new work.
        last = next(iter(store.table(Terminals).latest_messages(main, Role.USER, 1)), None)
        if last != terminal.last_message or event.hook_event_name in (
            "Stop",
            "SubagentStop",
            "TaskCompleted",
        ):
            terminal.worked_at = terminal.captured_at
        if last != terminal.last_message and event.hook_event_name != "Stop":
            terminal.reply = ""  # it answered an earlier prompt
        terminal.last_message = last
        if terminal.worked_at and self.arrival.workspace:
            terminal.project = ensure_project(store, ProjectHint(), self.arrival.workspace)
        keep_working_state(self.change, terminal)

    def _summary(self, main: str) -> None:
        text = without_elements(self.event.compact_summary, _ANALYSIS)
        self._message(main, Role.SUMMARY, inner[1] if (inner := _SUMMARY.search(text)) else text)

    def _report(self, main: str) -> None:
        event, store = self.event, self.change.store
        own = conversation_id(SOURCE, f"{main}/{event.agent_id}")  # as the reader of transcripts has it
        store.table(Terminals).add_offshoot(own, main)
        report = self._message(own, Role.ASSISTANT, event.last_assistant_message, title="Subagent")
        if report:
            told = [memory.text for memory in store.memories.get(self.terminal.given).values()]
            new = [text for text in findings(report.text) if not any(_echoes(text, old) for old in told)]
            self._remember(report, new, Kind.INSIGHT, _FINDING_SIGNAL, event.agent_type)

    def _task(self, main: str) -> None:
        event, terminal = self.event, self.terminal
        if not (subject := " ".join(redact(tidy(event.task_subject)).split())):
            return
        terminal.finished = [*(s for s in terminal.finished if s != subject), subject][-_MOST_FINISHED:]
        tasks = conversation_id(SOURCE, f"{main}/tasks")
        self.change.store.table(Terminals).add_offshoot(tasks, main)
        if message := self._message(
            tasks, Role.AGENT, f"Finished the task: {subject}", title="Finished tasks"
        ):
            self._remember(message, [message.text], Kind.FACT, _TASK_SIGNAL, event.teammate_name)

    def _message(self, conversation: str, role: Role, raw: str, title: str | None = None) -> Message | None:
        """The stored message with this text, which the transcript may have brought already."""
        store, text = self.change.store, redact(tidy(raw))
        if not text:
            return None
        latest = store.table(Terminals).latest_messages(conversation, role, _LATEST_MESSAGES)
        for stored in store.messages.get(latest).values():
            if stored.message.text == text or (role == Role.SUMMARY and text in stored.message.text):
                return stored.message
        message = Message(content_id("message", conversation, text), conversation, role, text, self.caller.at)
        piece = replace(self.arrival.conversation, id=conversation, title=title, messages=[message])
        take_in(self.change, [Arrival(piece, self.arrival.workspace)], None)
        return None if store.messages.absent([message.id]) else message

    def _remember(self, source: Message, texts: list[str], kind: Kind, signal: float, who: str) -> None:
        """Under its teller's name, so that an agent's claim never retires what the person said."""
        self.change.add_statements(
            [
                Statement(
                    id=content_id("memory", source.conversation, text),
                    text=text,
                    kind=kind,
                    signal=signal,
                    said_at=source.at,
                    origin=Origin.AGENT,
                    sources=(source.id,),
                    lineage=source.id,
                    speaker=redact(who[:80]) or "agent",
                    conversation=source.conversation,
                )
                for text in texts
            ]
        )


def _echoes(finding: str, told: str) -> bool:
    return (
        overlap(finding, told) >= _ECHO
        and len(finding) < 1.5 * len(told)
        and not differ_in_substance(finding, told)
    )

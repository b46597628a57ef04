import json
import os
import time

from hypothesis import given, settings
from hypothesis import strategies as st

from mindgraph.client.spool import Spool
from mindgraph.connections.clients import Plan
from mindgraph.distill.reports import findings
from mindgraph.engine.agents.health import agent_warnings
from mindgraph.model.requests import new_request_id
from mindgraph.store.terminals import Terminals

DECISION = "We decided to use Postgres for the booking service."
REPORT = """\
Perfect! I now have all I need. Here is my report:

## Findings
- **The timetable import fails because** the feed gives times past 24:00.
- I looked through all the files in the importer.

```python
print("this is only some code that was tried out")
```

Let me know if you would like me to fix it.
"""


def handoffs(mind):
    mind.settle()
    return mind.call("handoffs")["handoffs"]


def test_a_handoff_follows_prompts_todos_decisions_and_the_last_reply(mind, terminal):
    session = terminal()
    assert session.start() == ""
    session.turn(DECISION, "Understood.", {"Write the schema": "in_progress", "Seed it": "pending"})
    session.use("TaskCreate", "Task #1 created successfully: x", subject="Load the timetable")
    session.use("TaskCreate", "Task #2 created successfully: x", subject="Drop the old tables")
    session.use("TaskUpdate", taskId="2", status="completed")
    session.event("TaskCompleted", task_id="9", task_subject="Seed it", teammate_name="ada")
    session.turn("Now add the cabin tables to the schema", "Added both tables. Should fares be cents?")
    assert session.turn("yes", "Fares are in cents. Shall I go on?") == ""

    (handoff,) = handoffs(mind)
    assert handoff["automatic"] and handoff["project"] == "ferry"
    assert handoff["active_work"].startswith("Now add the cabin tables")
    assert handoff["next_actions"] == ["Write the schema", "Load the timetable"]
    assert handoff["open_questions"] == ["Shall I go on?"] and "in cents" in handoff["operator_state"]
    assert any("Postgres" in decision for decision in handoff["key_decisions"])
    assert "Finished the task: Seed it" in mind.current()

    mind.call("forget", id=next(m["id"] for m in mind.export("memory") if "Postgres" in m["text"]))
    assert "Postgres" not in json.dumps(handoffs(mind))

    mind.call("remove", conversation=handoff["conversation"])
    assert handoffs(mind) == []
    assert "cents" not in str(mind.engine.store.table(Terminals).get(session.id))


def test_a_compaction_gives_back_this_terminals_state_and_keeps_the_summary(mind, terminal):
    one, other = terminal(), terminal()
    one.turn("Move the fare rules into their own module", "Half done.", {"Move the discounts": "pending"})
    other.turn("Translate the booking emails into Danish", "Started.")
    state = one.compact("Fare rules are being moved.").partition("From the user's")[0]
    assert "Still to do: Move the discounts" in state and "Danish" not in state
    mind.settle()
    summaries = [m["text"] for m in mind.export("message") if m["role"] == "summary"]
    assert summaries == ["Fare rules are being moved."] and not any("moved" in m for m in mind.current())


def test_a_teammate_is_briefed_and_only_its_own_findings_are_kept(mind, terminal):
    known = "The harbour office closes at noon on Fridays."
    mind.call("remember", text=known, project="ferry")
    assert known in terminal().teammate("Explore", "Why does the import fail?", f"{REPORT}\n{known}")
    mind.settle()
    memories = {memory["text"]: memory for memory in mind.export("memory")}
    finding = memories.pop("The timetable import fails because the feed gives times past 24:00.")
    assert (finding["origin"], finding["speaker"], finding["project"]) == ("agent", "Explore", "ferry")
    assert list(memories) == [known] and memories[known]["mentions"] == 1
    assert sum("Perfect!" in message["text"] for message in mind.export("message")) == 1
    (entry,) = mind.call("agent_log")["entries"]
    assert entry["agent"] == "Claude Code (Explore)" and entry["tokens"] > 20
    assert [record["text"] for record in entry["given"]] == [known]


def test_nothing_is_kept_from_an_excluded_folder_a_script_or_a_pause(mind, terminal, home):
    def work(session):
        session.turn(DECISION, "Understood.")
        session.teammate("Explore", "Look.", REPORT)
        session.compact("A summary of the work.")
        mind.settle()

    mind.call("exclude", path=home / "work/secret")
    work(terminal("secret"))
    work(script := terminal("nightly", entrypoint="sdk-cli"))
    (home / "notes.md").write_text(DECISION)
    terminal().event("SessionEnd", transcript_path=str(home))
    mind.call("pause")
    work(terminal())
    assert mind.export("message") == [] and handoffs(mind) == []

    mind.call("pause", paused=False)
    script.event("SessionEnd", scripted=True)
    assert len(handoffs(mind)) == 1


def test_the_spool_is_drained_in_order_once_and_past_damage(mind, terminal):
    session, spool = terminal(), Spool(mind.profile)
    session.write("user", "Check the tide tables for the winter")
    mind.close()
    stop = {"hook_event_name": "Stop", "session_id": session.id, "transcript_path": str(session.transcript)}
    early, damaged, late = (new_request_id() for _ in range(3))
    spool.put(late, json.dumps(stop | {"last_assistant_message": "All checked."}))
    spool.put(damaged, '{"hook_ev')
    mind.open()
    mind.settle()
    spool.put(early, json.dumps(stop | {"last_assistant_message": "Looking."}))
    (handoff,) = handoffs(mind)
    assert handoff["operator_state"] == "Last reply: All checked."
    assert spool.waiting() == [] and len(mind.export("message")) == 1


def test_a_prompt_gets_only_what_clearly_bears_on_it_and_only_once(mind, terminal):
    for text in (DECISION, "Refunds for cancelled sailings need approval from Ingrid.", "I prefer tabs."):
        mind.call("remember", text=text)
    session = terminal()

    def told(prompt):
        return session.event("UserPromptSubmit", prompt=prompt)

    assert told("Rename this variable to something clearer") == ""
    assert told("<task-notification>refunds for cancelled sailings</task-notification>") == ""
    context = told("Add a refund button for cancelled sailings")
    assert "Ingrid" in context and "Postgres" not in context and "tabs" not in context
    assert told("Who approves refunds for cancelled sailings?") == ""


def test_a_session_without_a_briefing_or_capture_is_warned_of(mind, terminal):
    def warned():
        return " ".join(agent_warnings(mind.engine.store))

    assert warned() == ""
    terminal().write("user", "Hello")
    assert "without a briefing or capture: run `mindgraph connect" in warned()
    Plan(mind.profile, "claude-code", remove=False).apply()
    assert warned() == ""
    session = terminal()
    session.start()
    session.write("user", "Hello")
    assert warned() == ""
    os.utime(session.transcript, (time.time() + 7200,) * 2)
    assert "without capture: restart it" in warned()


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(st.sampled_from([*REPORT.split("\n"), "word " * 90 + ".", "ok " * 500, "原因是缓存" * 4, ":"]))
)
def test_findings_are_few_short_and_never_talk_about_the_work(lines):
    found = findings("\n".join(lines))
    assert len(found) <= 4 and all(len(text) < 1100 and "Let me know" not in text for text in found)

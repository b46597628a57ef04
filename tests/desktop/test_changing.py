"""What the person changes in the window reaches the owner, and can be taken back."""

import threading

from PySide6.QtTest import QTest

from desktop import driving
from desktop.driving import (
    bring_in,
    choose,
    choose_for_row,
    click_row,
    keys,
    press,
    prompt,
    read,
    titles,
    until,
    words,
)
from product import chat


def more(window, item):
    choose(until(lambda: driving.find_button(window.workspace.inspector, "More actions")).menu(), item)


def test_a_memory_is_written_edited_pinned_moved_and_forgotten(window, owner):
    inspector = window.workspace.inspector
    keys(window, "Ctrl+N")
    press(prompt(window, "My bicycle is green"), "Remember")
    read(inspector, "My bicycle is green")
    key = window.state.selected

    press(inspector, "Edit")
    dialog = prompt(window, "")
    press(dialog, "Save")
    read(dialog, "must not be empty")
    press(prompt(window, "My bicycle is red"), "Save")
    read(inspector, "My bicycle is red")
    keys(window, "Ctrl+Z")
    read(inspector, "My bicycle is green")
    read(window, "Undone\n“My bicycle is green”")
    keys(window, "Ctrl+Shift+Z")
    read(inspector, "My bicycle is red")

    more(window, "Pin")
    read(inspector, "Pinned")
    more(window, "Move to a project…")
    press(prompt(window, "Cycling"), "Move")
    read(inspector, "Cycling")
    more(window, "Mark as outdated")
    read(inspector, "Outdated")
    more(window, "Mark as still true")
    read(inspector, "Current")
    press(inspector, "Forget")
    until(lambda: "My bicycle is red" not in titles(window.workspace.memories.list))
    press(inspector, "Restore")
    read(inspector, "Current")
    shown = owner.call("show", id=key)
    assert (shown["text"], shown["project"], shown["pinned"]) == ("My bicycle is red", "Cycling", True)


def test_projects_are_renamed_and_merged(window, owner):
    for text, project in (("The attic needs insulation", "Attic"), ("The loft has two windows", "Loft")):
        owner.call("remember", text=text, project=project)
    rows = window.workspace.sidebar.list
    choose_for_row(rows, "Attic", "Rename…")
    dialog = prompt(window, "Loft")
    press(dialog, "Rename")
    read(dialog, "Another project is called 'Loft'")
    press(prompt(window, "Roof"), "Rename")
    choose_for_row(rows, "Roof", "Merge into another…")
    dialog = prompt(window)
    QTest.keyClicks(dialog.focusWidget(), "Loft")
    press(dialog, "Merge")
    until(lambda: "Roof" not in titles(rows))
    assert {p["name"]: p["memories"] for p in owner.call("projects")["projects"]}["Loft"] == 2


def test_each_doubt_takes_one_key_even_after_a_quick_undo(window, owner):
    space = window.workspace

    def doubts():
        return [(change["old"], change["new"]["id"]) for change in owner.call("review")["changes"]]

    space.open_page(space.review)
    read(space.review, doubts()[0][0]["text"])
    both_asked = threading.Event()
    window.state.runner.write(lambda _: both_asked.wait())
    keys(window, "B")
    keys(window, "Ctrl+Z")
    both_asked.set()
    read(window, "Undone")
    for key, ending in (("N", "replaced"), ("B", None)):
        old, _ = doubt = doubts()[0]
        until(lambda: window.state.runner.is_idle and old["text"] in words(space.review))  # noqa: B023
        keys(window, key)
        until(lambda: window.state.runner.is_idle)
        assert doubt not in doubts()
        assert owner.call("show", id=old["id"])["ending"] == ending


def test_a_private_memory_leaves_the_briefing_and_the_portrait(window, owner):
    secret, space = "I prefer to keep my allergy to walnuts quiet", window.workspace
    owner.call("pin", id=owner.call("remember", text=secret, kind="preference")["id"])
    click_row(space.memories.list, secret)
    space.open_page(space.agents)
    read(space.agents, secret)
    more(window, "Who may see it…")
    dialog = prompt(window)
    driving.find_button(dialog, "Private").click()
    press(dialog, "Save")
    read(space.inspector, "Private")
    until(lambda: secret not in words(space.agents))
    press(space.agents, "Portrait")
    read(space.agents, "cannot reach MindGraph")
    assert secret not in words(space.agents)


def test_handoffs_directives_and_dreams_can_be_acted_on(window, owner):
    owner.call("handoff", active_work="Wiring the shed", next_actions=["Buy conduit"], project="Shed")
    for _ in range(3):
        owner.call("outcome", result="mistake", lesson="Turn the power off first", pattern="power")
    space = window.workspace
    space.open_page(space.agents)
    press(space.agents, "Handoffs")
    read(space.agents, "Buy conduit")
    press(space.agents, "Close it")
    read(space.agents, "Closed")
    press(space.agents, "Lessons")
    press(space.agents, "Edit")
    press(prompt(window, "Isolate the circuit"), "Save")
    read(space.agents, "Isolate the circuit")
    press(space.agents, "Retire")
    until(lambda: not owner.call("directives")["directives"])
    owner.call("remember", text="I prefer short answers", kind="preference")  # or there is nothing to give
    owner.call(
        "hook", event={"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(owner.profile.home)}
    )
    press(space.agents, "Log")
    read(space.agents, "Claude Code · briefing")
    space.open_page(space.dream)
    press(space.dream, "Dream now")
    read(space.dream, "Merged")
    assert owner.call("last_dream")["at"]


def test_a_memory_a_chat_and_a_project_are_purged_after_a_preview(window, owner, tmp_path):
    said = chat("voyage", "2025-05-05", "The passage is booked.", "Good.", title="Voyage", project="Atlantis")
    bring_in(owner, tmp_path, said)
    key = owner.call("remember", text="The vault code is 4471", project="Atlantis")["id"]
    owner.call("remember", text="The submarine is yellow", project="Atlantis")
    space = window.workspace

    window.state.select(key)
    read(space.inspector, "The vault code is 4471")
    for answer in ("Cancel", "Purge"):
        more(window, "Purge…")
        read(dialog := prompt(window), "The vault code is 4471")
        assert "This erases 1 memory for good" in words(dialog) and dialog.focusWidget().text() == "Cancel"
        press(dialog, answer)
    read(window, "Purged 1 memory")
    until(lambda: window.state.selected is None)

    window.state.reading_wanted.emit("voyage", "")
    choose(until(lambda: driving.find_button(space.chats.reader, "More actions")).menu(), "Purge…")
    read(dialog := prompt(window), "You: The passage is booked.")
    press(dialog, "Purge")
    read(window, "Purged 1 chat")
    until(lambda: not space.chats.is_reading)

    choose_for_row(space.sidebar.list, "Atlantis", "Purge…")
    read(dialog := prompt(window), "The submarine is yellow")
    press(dialog, "Purge")
    until(lambda: "Atlantis" not in titles(space.sidebar.list))
    assert "Atlantis" not in str(list(owner.stream("export")))

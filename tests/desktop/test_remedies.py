"""The window never sends the person to a terminal."""

import ast
import re
from pathlib import Path

import mindgraph
from desktop.driving import click_row, drop, message, press, prompt, read, titles, until, words
from exports import jsonl, write
from mindgraph.client import Client
from mindgraph.model.places import Profile
from mindgraph_desktop.wording import sentence

SOURCE = Path(mindgraph.__file__).parent
FOR_OTHERS = ("cli", "server", "agents")
NEVER_SHOWN = ("has not dreamt yet", "nothing has changed", "has a new key")
TERMINAL = re.compile(r"[`“]mindgraph |(set|check) MINDGRAPH_|with --\w")


def messages(node):
    """Each string but the docstrings, with a word in place of each value."""
    match node:
        case ast.Expr(ast.Constant()):
            pass
        case ast.Constant(str(text)):
            yield text.replace("{}", "x")
        case ast.FormattedValue(ast.Call(ast.Attribute(attr="command"), [command])):
            yield f"mindgraph {getattr(command, 'value', 'x')} --profile work"
        case ast.FormattedValue():
            yield "x"
        case ast.JoinedStr(parts):
            yield "".join(text for part in parts for text in messages(part))
        case _:
            for child in ast.iter_child_nodes(node):
                yield from messages(child)


def test_every_remedy_for_a_terminal_has_its_wording_for_the_window():
    files = [
        file
        for file in SOURCE.rglob("*.py")
        if file.relative_to(SOURCE).parts[0] not in FOR_OTHERS and file.name != "checks.py"  # the doctor's
    ]
    written = [text for file in files for text in messages(ast.parse(file.read_bytes()))]
    met = [text for text in written if TERMINAL.search(text) and not any(n in text for n in NEVER_SHOWN)]
    assert len(met) > 30
    assert [text for text in met if TERMINAL.search(sentence(text))] == []


def test_held_purges_are_reviewed_and_the_owner_is_repaired_and_restarted(open_window, mind, tmp_path):
    plan = {"type": "memory", "id": "plan", "text": "The launch is in June", "valid_from": "2025-01-05"}
    mind.import_records([plan])
    mind.call("purge", id="plan")
    export = write(tmp_path / "shared" / "theirs.jsonl", jsonl(list(mind.call("export"))))
    owner = Client(Profile.named("mine"))
    window = open_window(owner.profile)
    memories = window.workspace.memories.list
    until(lambda: drop(window, write(tmp_path / "mine.jsonl", jsonl([plan]))))
    until(lambda: plan["text"] in titles(memories))

    drop(window, export)
    read(window, "theirs.jsonl asks to erase things")
    assert "could be read" not in words(window) and "--purge" not in words(window)
    press(window, "Review…")
    read(dialog := prompt(window), plan["text"])
    press(dialog, "Cancel")
    assert owner.call("status")["memories"] == 1

    owner.call("watch", path=str(export.parent))
    window.state.settings_wanted.emit("Sources")
    settings = window.settings
    press(settings, "Review purges…")
    press(prompt(settings), "Purge")
    read(window, "Purged 1 memory")
    assert owner.call("status")["memories"] == 0 and "asks to erase" not in words(window)

    click_row(settings.sections, "Keys and backups")
    press(settings, "Repair…")
    press(prompt(settings), "Repair")
    press(message(settings, "Nothing is damaged"), "Done")
    before = owner.call("status")["pid"]
    click_row(settings.sections, "Profiles")
    press(settings, "Restart")
    until(lambda: (address := owner.running()) and before != address.pid == window.state.status["pid"])

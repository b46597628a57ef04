import json
import os
import plistlib
import shlex
import sys
import tomllib
from contextlib import nullcontext
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindgraph.client import programs
from mindgraph.connections import jsonc, login
from mindgraph.connections.clients import Plan, known_clients
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.places import Profile
from product import run, run_json

COMMENTED = """\
// my servers
{
\t"inputs": [], /* none yet */
\t"%s": { // keep this
\t\t"other": {"url": "https://example.org/a//b", "note": "} \\" ,"},
\t},
}
"""
CODEX = """\
# my settings
model = "o5"  # the best

[mcp_servers.other]
command = "other"
"""


@pytest.fixture(autouse=True)
def _no_installed_programs(monkeypatch, home):
    monkeypatch.setenv("PATH", str(home / "bin"))


def place(name, text=None):
    path = next(client for client in known_clients() if client.name == name).servers.path
    if text is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    return path


def connect(name=None, *, remove=False, **options):
    plan = Plan(Profile.named(), name, remove=remove, **options)
    plan.apply()
    return {client["client"]: client for client in plan.report()["clients"]}


def files(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_connecting_keeps_all_else_repeats_and_comes_out_byte_for_byte(home, newline):
    (home / ".claude").mkdir()
    for name, text in {
        "cursor": "\ufeff" + COMMENTED % "mcpServers",
        "vscode": COMMENTED % "servers",
        "gemini-cli": '{\n    "theme": "dark"\n}\n',
        "claude-desktop": '{"mcpServers":{"other":{"command":"x"}}}',
        "codex": CODEX,
    }.items():
        place(name, text.replace("\n", newline))
    before = files(home)

    report = connect()
    assert len(report) == 6 and {client["state"] for client in report.values()} == {"connected"}
    servers = jsonc.parse(place("vscode").read_text())["servers"]
    assert servers.keys() == {"mindgraph", "other"} and servers["mindgraph"]["type"] == "stdio"
    assert servers["mindgraph"]["env"]["MINDGRAPH_HOME"] == str(Profile.named().home)
    assert tomllib.loads(place("codex").read_text())["mcp_servers"]["mindgraph"]["args"][-1] == "mcp"
    assert "// keep this" in place("cursor").read_text("utf-8") and "# the best" in place("codex").read_text()
    assert not any(client["changes"] for client in connect().values())

    connect(remove=True)
    assert files(home) == before and not (home / ".claude/skills").exists()


@pytest.mark.parametrize("name", ["cursor", "codex", "claude-code"])
def test_files_that_connecting_made_go_again(home, name):
    assert connect(name)[name]["state"] == "connected"
    connect(name, remove=True)
    assert files(home) == {}


@pytest.mark.parametrize("after", ["\n# about profiles\n[profiles.fast]\nmodel = 'x'\n", "\n# the end\n"])
def test_what_was_added_below_our_toml_table_stays(after):
    path = place("codex", CODEX)
    connect("codex")
    path.write_text(path.read_text() + after)
    connect("codex", remove=True)
    assert path.read_text() == CODEX + after


def test_servers_in_an_inline_toml_table():
    path = place("codex", 'mcp_servers = { other = { command = "x" } }\n')
    connect("codex")
    assert tomllib.loads(path.read_text())["mcp_servers"].keys() == {"other", "mindgraph"}


def test_a_file_that_cannot_be_understood_is_left_and_the_others_are_done():
    broken = place("cursor", '{"mcpServers": {"a": ')
    place("gemini-cli", "")
    done = run("connect", code=1)
    assert str(broken) in done.stderr and len(done.stderr.splitlines()) == 1
    assert broken.read_text() == '{"mcpServers": {"a": '
    assert "mindgraph" in json.loads(place("gemini-cli").read_text())["mcpServers"]


def test_a_dry_run_shows_the_change_but_no_other_servers_key(home):
    place("cursor", '{"mcpServers": {"a": {"env": {"KEY": "hunter2"}}}}')
    before = files(home)
    shown = run("connect", "--dry-run").stdout
    assert str(place("cursor")) in shown and "hunter2" not in shown and files(home) == before


def test_an_old_entry_is_mended_and_keeps_the_persons_additions():
    old = {"command": "/gone/python", "trust": True, "env": {"MINE": "1", "MINDGRAPH_PROFILE": "old"}}
    path = place("gemini-cli", json.dumps({"mcpServers": {"mindgraph": old}}))
    assert known_clients()[-1].describe()["state"] == "broken"
    connect("gemini-cli")
    entry = json.loads(path.read_text())["mcpServers"]["mindgraph"]
    assert entry["trust"] and entry["env"]["MINE"] == "1" and "MINDGRAPH_PROFILE" not in entry["env"]


@pytest.mark.skipif(os.name == "nt", reason="links and modes")
def test_a_linked_file_stays_a_link_with_its_mode(home):
    real = home / "dotfiles.json"
    real.write_text("{}")
    real.chmod(0o640)
    place("cursor").parent.mkdir()
    place("cursor").symlink_to(real)
    connect("cursor")
    assert place("cursor").is_symlink() and "mindgraph" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o640


def test_a_file_changed_since_the_preview_is_not_overwritten():
    path = place("cursor", "{}")
    plan = Plan(Profile.named(), "cursor", remove=False)
    path.write_text('{"new": 1}')
    plan.apply()
    assert "another program" in plan.report()["clients"][0]["error"] and path.read_text() == '{"new": 1}'


def test_the_prompt_hook_is_off_until_asked_for_and_then_stays(home):
    def events():
        return json.loads((home / ".claude/skills/mindgraph/hooks/hooks.json").read_text())["hooks"]

    connect("claude-code")
    assert len(events()) == 8 and "UserPromptSubmit" not in events()
    connect("claude-code", prompt_hook=True)
    connect("claude-code")
    assert "MINDGRAPH_PROMPT_HOOK=1" in events()["UserPromptSubmit"][0]["hooks"][0]["args"]
    connect("claude-code", prompt_hook=False)
    assert "UserPromptSubmit" not in events()


def test_the_packaged_app_names_its_own_programs(home, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(home / "My Apps" / "mindgraph-hook"))
    command, hook = programs.mindgraph_command("mcp"), programs.hook_command()
    assert (Path(command[0]).with_suffix(""), command[1:]) == (home / "My Apps/mindgraph", ["mcp"])
    assert [Path(part).with_suffix("") for part in hook] == [home / "My Apps/mindgraph-hook"]


_values = st.recursive(
    st.none() | st.integers() | st.text('a"\\/*{},: \n'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["s", "n", "//"]), inner),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.dictionaries(st.sampled_from(["s", "n", "x"]), _values),
    st.sampled_from(["\n", " // a, }\n", ' /* " */\n', ""]),
)
def test_editing_json_changes_one_member_and_keeps_every_comment(document, gap):
    text = json.dumps(document, indent=1).replace("\n", gap)
    section = document["s"] if isinstance(document.get("s"), dict) else {}
    added = jsonc.with_member(text, "s", "n", {"v": 1})
    assert jsonc.parse(added) == document | {"s": section | {"n": {"v": 1}}}
    left = jsonc.parse(removed := jsonc.without_member(added, "s", "n"))
    assert left.pop("s", {}) == {k: v for k, v in section.items() if k != "n"}
    assert left == {k: v for k, v in document.items() if k != "s"}
    if "s" not in document or (section and "n" not in section):
        assert removed.split() == text.split() or not document


@pytest.mark.skipif(sys.platform != "linux", reason="the system's own way")
def test_starting_at_login_from_the_command_line(home):
    assert run_json("autostart", "on")["on"]
    entry = home / ".config/autostart/mindgraph.desktop"
    entry.write_text(entry.read_text() + "Hidden=true\n")
    assert not login.login_item(Profile.named()).is_on()
    assert not run_json("autostart", "off")["on"] and not entry.exists()


@pytest.mark.skipif(os.name == "nt", reason="a POSIX path")
def test_login_files_carry_a_path_with_spaces_and_the_profile(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/opt/My 100% Apps/python")
    entry, agent = login.DesktopEntry(Profile.named("work")), login.LaunchAgent(Profile.named("work"))
    entry.turn(on=True)
    agent.turn(on=True)
    line = next(line for line in Path(entry.place).read_text().splitlines() if line.startswith("Exec="))
    assert {"/opt/My 100%% Apps/python", "MINDGRAPH_PROFILE=work", "serve"} <= set(shlex.split(line[5:]))
    plist = plistlib.loads(Path(agent.place).read_bytes())
    assert plist["ProgramArguments"][0] == sys.executable and plist["RunAtLoad"]
    assert plist["EnvironmentVariables"]["MINDGRAPH_PROFILE"] == "work"


class Registry(dict):
    """As much of winreg as is used, so that no test touches the real one."""

    HKEY_CURRENT_USER = REG_SZ = None

    def CreateKey(self, _, path):
        return nullcontext(path)

    OpenKey = CreateKey

    def SetValueEx(self, key, name, _, kind, value):
        self[key, name] = value

    def QueryValueEx(self, key, name):
        if (key, name) not in self:
            raise FileNotFoundError
        return self[key, name], None

    def DeleteValue(self, key, name):
        self.QueryValueEx(key, name)
        del self[key, name]


def test_the_windows_run_value(monkeypatch):
    registry, item = Registry(), login.RunValue(Profile.named())
    monkeypatch.setitem(sys.modules, "winreg", registry)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(sys, "executable", "/Program Files/python.exe")
        item.turn(on=True)
        (((key, name), line),) = registry.items()
        assert line.startswith('"') and 'pythonw.exe" -P -m mindgraph serve' in line and item.is_on()
        registry[key.replace("\\Run", "\\Explorer\\StartupApproved\\Run"), name] = b"\x03\0"
        assert not item.is_on()
        item.turn(on=False)
        assert not registry
        patch.setattr(sys, "executable", "/" + "deep/" * 60 + "python.exe")
        with pytest.raises(InvalidInputError, match="too long"):
            item.turn(on=True)

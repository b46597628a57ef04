import json
import subprocess
import sys

import pytest

from product import chat, run, run_json


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_help_imports_nothing_heavy():
    program = "import sys; from mindgraph.cli import command_line; command_line(); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    heavy = {"numpy", "duckdb", "lancedb", "pyarrow", "PySide6", "mcp", "onnxruntime", "pydantic", "keyring"}
    assert not heavy.intersection(loaded.split())
    assert "recall" in run("--help").stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ["import"],
        ["recall", "x", "--limit", "0"],
        ["remember", "x", "--kind", "rumour"],
        ["remember", "x", "--at", "soon"],
    ],
)
def test_a_wrong_call_exits_2_without_starting_anything(home, arguments):
    assert run(*arguments, code=2).stdout == ""
    assert not (home / "data").exists()


def test_a_session_at_the_command_line(tmp_path):
    given = [
        "\ufeff" + lines({"text": "The piano is tuned in März", "at": "2026-03-04", "project": None}),
        lines({"text": " "}),
        "not json\n",
        lines({"text": "--help \x1b[2J'; DROP TABLE memories", "kind": "insight"}),
    ]
    stored = run("remember", "-", "--json", "--project", "Café", stdin="".join(given), code=1)
    piano, empty, broken, odd = map(json.loads, stored.stdout.splitlines())
    assert (piano["project"], piano["valid_from"], odd["kind"]) == ("Café", "2026-03-04T00:00:00Z", "insight")
    assert "empty" in empty["error"]
    assert "JSON" in broken["error"]
    assert "line 3" in stored.stderr
    assert run_json("show", odd["id"])["text"] == "--help \x1b[2J'; DROP TABLE memories"
    assert "\x1b" not in run("show", odd["id"]).stdout

    asked = lines({"query": "piano", "in": "memories", "limit": 1}, {"query": "piano", "as_of": "2026-01-01"})
    now, before = map(json.loads, run("recall", "-", "--json", stdin=asked).stdout.splitlines())
    assert ([hit["id"] for hit in now["results"]], before["results"]) == ([piano["id"]], [])
    assert "score" in now["results"][0]
    assert run("recall", "volcano insurance").stdout == "Nothing found.\n"

    good = tmp_path / "good.jsonl"
    good.write_text(lines(*chat("c", "2026-01-05", "What is ```<b>this</b>?", "Bold.", title="<i>Tags</i>")))
    failed = run("import", tmp_path / "missing.zip", good, "--json", code=1)
    assert json.loads(failed.stdout)["messages"] == 2
    assert "missing.zip" in failed.stderr

    run("export", "--format", "markdown", "--output", tmp_path / "all.md")
    markdown = (tmp_path / "all.md").read_text(encoding="utf-8")
    assert "## \\<i\\>Tags\\</i\\>" in markdown
    assert "````text\nWhat is ```<b>this</b>?\n````" in markdown
    assert "cannot write" in run("export", "--output", tmp_path / "no" / "all.jsonl", code=1).stderr

    for command in (
        ["status"],
        ["projects"],
        ["imports"],
        ["conversations"],
        ["review"],
        ["watch", "list"],
        ["show", "c"],
    ):
        assert run(*command).stdout.strip()
        assert isinstance(run_json(*command), dict)
    assert "--yes" in run("remove", "c", code=1).stderr
    assert run_json("remove", "c", "--yes")["messages"] == 2
    assert "forgotten" in run("forget", piano["id"][:8]).stdout
    assert "piano" in run("undo").stdout

    assert run_json("status", "--profile", "work")["memories"] == 0
    assert run_json("--profile", "default", "status")["memories"] == 2

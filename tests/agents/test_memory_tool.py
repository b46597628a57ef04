import pytest

from mindgraph.engine.caller import Caller
from mindgraph.model.errors import MindGraphError

NOTES = "/memories/projects/notes.md"


@pytest.fixture
def tool(mind):
    def call(command, caller=None, **arguments):
        return mind.call("memory_tool", caller, input={"command": command, **arguments})["text"]

    return call


def lines(view):
    return [line.split("\t", 1)[1] for line in view.split("\n")[1:]]


def test_the_six_commands(tool):
    assert lines(tool("view", path="/memories")) == ["/memories"]
    assert tool("create", path=NOTES, file_text="one\r\n  two \n\nthree").endswith(f"at: {NOTES}")
    assert tool("view", path=NOTES, view_range=[2, -1]).endswith("     2\t  two \n     3\t\n     4\tthree")
    assert "     2\t  2 " in tool("str_replace", path=NOTES, old_str="two", new_str="2")
    tool("str_replace", path=NOTES, old_str="  2 \n\n")
    retried = Caller()
    for _ in range(2):
        tool("insert", retried, path=NOTES, insert_line=2, insert_text="four")
    tool("insert", path=NOTES, insert_line=0, insert_text="zero\n")
    assert lines(tool("view", path=NOTES)) == ["zero", "one\r", "three", "four"]

    tool("create", path="/memories/.hidden", file_text="")
    tool("create", path="/memories/a/b/c.md", file_text="x" * 20_000)
    assert len(tool("view", path="/memories/a/b/c.md")) < 16_200
    tool("rename", old_path="/memories/projects/", new_path="/memories/work")
    listed = ["", "/a", "/a/b", "/work", "/work/notes.md"]
    assert lines(tool("view", path="/memories/")) == [f"/memories{name}" for name in listed]
    tool("delete", path="/memories/a")
    assert len(lines(tool("view", path="/memories"))) == 3


def test_errors_say_what_is_wrong_and_change_nothing(tool):
    tool("create", path=NOTES, file_text="aaa\nbab\n")
    for said, command, arguments in [
        ("does not exist. Please provide", "view", {"path": "/memories/none"}),
        ("view_range", "view", {"path": NOTES, "view_range": [9, 10]}),
        ("did not appear verbatim", "str_replace", {"path": NOTES, "old_str": "z"}),
        ("in lines: 1, 2", "str_replace", {"path": NOTES, "old_str": "a", "new_str": ""}),
        ("does not exist", "str_replace", {"path": "/memories/projects", "old_str": "a"}),
        (r"\[0, 2\]", "insert", {"path": NOTES, "insert_line": 3, "insert_text": "x"}),
        ("already exists", "rename", {"old_path": NOTES, "new_path": "/memories/projects"}),
        ("into itself", "rename", {"old_path": "/memories/projects", "new_path": "/memories/projects/x"}),
        ("already exists", "create", {"path": "/memories/projects", "file_text": ""}),
        ("is a file", "create", {"path": f"{NOTES}/x", "file_text": ""}),
        ("cannot be deleted", "delete", {"path": "/memories/."}),
        ("file_text", "create", {"path": NOTES}),
        ("'view', 'create'", "format", {}),
    ]:
        with pytest.raises(MindGraphError, match=said):
            tool(command, **arguments)
    outside = ["/notes", "memories/a", "/memoriesX/b", "/memories/../a", "/memories/..\\a", "/memories/a\0"]
    for path in [*outside, "/memories/%2e%2e/a", "/memories/%252e%252e%252fa", ""]:
        with pytest.raises(MindGraphError, match="not allowed"):
            tool("rename", old_path=NOTES, new_path=path)
    assert lines(tool("view", path=NOTES)) == ["aaa", "bab"]


def test_a_file_is_sealed_whole_and_recalled_as_a_redacted_note(mind, tool):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "abcdef"
    text = f"- The zeppelin hangar opens at dawn.\n- Kiln firing takes nine hours, token {secret}\n"
    tool("create", path=NOTES, file_text=text)
    assert secret in tool("view", path=NOTES)
    kiln = mind.recall("kiln firing", scope="messages", rerank=False)[0]
    assert kiln.startswith("Kiln") and secret not in kiln

    tool("str_replace", path=NOTES, old_str="dawn", new_str="dusk")
    tool("rename", old_path=NOTES, new_path="/memories/hangar.md")
    hit = mind.call("recall", query="zeppelin", scope="messages", rerank=False)["results"][0]
    assert (hit["text"], hit["title"]) == ("The zeppelin hangar opens at dusk.", "/memories/hangar.md")

    mind.call("visibility", target=hit["conversation"], level="private")
    assert lines(tool("view", path="/memories")) == ["/memories"]
    with pytest.raises(MindGraphError):
        tool("create", path="/memories/hangar.md", file_text="")
    mind.call("undo")

    mind.restart()
    stored = b"".join(path.read_bytes() for path in mind.profile.folder.iterdir() if path.is_file())
    assert b"zeppelin" not in stored and b"hangar.md" not in stored
    tool("delete", path="/memories/hangar.md")
    mind.settle()
    assert mind.recall("zeppelin hangar", rerank=False) == []

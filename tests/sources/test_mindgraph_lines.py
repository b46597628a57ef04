from exports import jsonl
from mindgraph.model.conversations import Conversation
from mindgraph.sources.findings import Record


def message(id_, conversation="c", **fields):
    return {
        "type": "message",
        "id": id_,
        "conversation": conversation,
        "role": "user",
        "text": " a ",
        "at": "2026-01-02",
        **fields,
    }


def test_ids_and_fields_are_kept_and_records_follow_their_messages(load, tmp_path):
    lines = [
        message("m1", speaker="Ana", distilled=True, kind="task", role="diary"),
        message(2, "other"),
        {"type": "conversation", "id": "c", "source": "slack", "title": "T", "project": "Shop"},
        {"type": "memory", "id": "x", "text": "Half \ud83d"},
        message("m3"),
    ]
    first, other, record, last = load(jsonl(lines)).of(Conversation | Record)
    assert (first.id, first.source, first.title, first.project.name) == ("c", "slack", "T", "Shop")
    kept = first.messages[0]
    assert (kept.id, kept.role, kept.text, kept.speaker, kept.distilled, kept.kind) == (
        "m1",
        "diary",
        " a ",
        "Ana",
        True,
        "task",
    )
    assert (other.source, other.messages[0].id, last.source) == ("mindgraph", "2", "slack")
    assert (record.type, record.fields["text"], record.where) == (
        "memory",
        "Half \ufffd",
        f"{tmp_path / 'file'}:4",
    )


def test_bad_lines_are_named_and_the_rest_kept(load):
    result = load(jsonl([message("1"), message(None), message("3", at="Tuesday"), "{oops", message("5")]))
    assert [kept.id for kept in result.messages] == ["1", "5"]
    assert [(problem.reason[:6], problem.fatal) for problem in result.problems] == [
        (f"line {n}", False) for n in (2, 3, 4)
    ]


def test_a_cut_file_is_fatal_and_keeps_its_start(load):
    result = load(jsonl([message("1"), message("2")])[:-9])
    assert len(result.messages) == 1 and result.problems[0].fatal


def test_a_newer_version_is_refused(load):
    result = load(jsonl([{"type": "header", "format": "mindgraph", "version": 2}, message("1")]))
    assert not result.messages and [(p.fatal, "update" in p.reason) for p in result.problems] == [
        (True, True)
    ]

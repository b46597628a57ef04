"""What becomes of a captured chat in the store, beside exports of the same chat."""

import copy
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exports
from exports import START
from extension.payloads import chat_on
from mindgraph.engine.browser.capturing import SeenChat, capture_chat
from mindgraph.engine.reading import Reading
from mindgraph.model.times import now
from mindgraph.sources.formats.browser import READERS
from mindgraph.sources.reading import read

TURNS = ["Which kiln?", "An electric one.", "How big?", "Sixty litres."]


@pytest.fixture
def mind(mind):
    """Without the background work, which would load the models and change nothing here."""
    mind.engine.background.stop()
    return mind


def capture(mind, site, chat, record, seen_at=None):
    seen = SeenChat(site=site, chat=chat, record=record, seen_at=seen_at or now())
    return capture_chat(mind.engine.store, mind.engine.writer, seen)


def take(mind, path):
    reading = Reading(mind.engine.store, mind.engine.writer, None)
    reading.take(read(path))
    reading.finish()


def stored(mind):
    """The standing messages of each conversation."""
    store = mind.engine.store
    chats = (store.messages.of_conversations([key]) for key in store.conversations.ids())
    return sorted([each.message.text for each in chat if not each.withdrawn_at] for chat in chats)


def takeout(folder, turns, *, late=0, chat=None):
    rows = [
        {
            "header": "Gemini Apps",
            "title": f"Prompted {turns[index]}",
            "time": (START + timedelta(minutes=index, seconds=late)).isoformat(),
            "products": ["Gemini Apps"],
            "safeHtmlItem": [{"html": f"<p>{turns[index + 1]}</p>"}],
            "details": [{"url": f"https://gemini.google.com/app/{chat}"}] if chat else [],
        }
        for index in range(0, len(turns), 2)
    ]
    return exports.write(folder / "MyActivity.json", rows[::-1])


@pytest.mark.parametrize("site", ["chatgpt", "claude"])
def test_a_chat_seen_here_and_in_an_export_is_stored_once(mind, tmp_path, site):
    capture(mind, site, *chat_on(site, "Kiln", TURNS[:2]))
    take(mind, exports.write(tmp_path / "conversations.json", [chat_on(site, "Kiln", TURNS)[1]]))
    assert capture(mind, site, *chat_on(site, "Kiln", TURNS)) == "stored"
    assert stored(mind) == [TURNS]


@pytest.mark.parametrize("late", [0, 7])
@pytest.mark.parametrize("names_chat", [False, True])
def test_gemini_turns_are_stored_once_whichever_brings_them_first(mind, tmp_path, late, names_chat):
    chat, record = chat_on("gemini", "Kiln", [*TURNS, "How big?", "Still sixty."])
    take(mind, takeout(tmp_path, TURNS[:2], late=late, chat=names_chat and chat))
    for _ in range(2):
        capture(mind, "gemini", chat, record)
        take(mind, takeout(tmp_path, TURNS, late=late, chat=names_chat and chat))
    later = [*TURNS[2:], "How big?", "Still sixty."]
    assert stored(mind) == ([TURNS[:2] + later] if names_chat else sorted([TURNS[:2], later]))


def test_the_same_prompt_in_two_gemini_chats_is_two_turns(mind):
    for title, seconds in (("One", 0), ("Two", 20)):
        at = START + timedelta(seconds=seconds)
        capture(mind, "gemini", *chat_on("gemini", title, ["Which kiln?", title], at=at))
    assert stored(mind) == [["Which kiln?", "One"], ["Which kiln?", "Two"]]


def test_edits_and_retries_do_not_pile_up_and_a_branch_can_come_back(mind):
    chat, record = chat_on("chatgpt", "Kiln", TURNS)
    first = copy.deepcopy(record)
    *_, answer, prompt, _ = record["mapping"]
    capture(mind, "chatgpt", chat, record)
    cited = mind.export("message")[2]
    memory = {"type": "memory", "id": "size", "text": "Size matters", "valid_from": cited["at"]}
    take(
        mind,
        exports.write(mind.profile.home / "m.jsonl", exports.jsonl([memory | {"sources": [cited["id"]]}])),
    )

    for number in range(3):
        exports.chatgpt_append(record, "assistant", f"Retry {number}", parent=prompt)
        capture(mind, "chatgpt", chat, record)
    assert [message["text"] for message in mind.export("message")] == [*TURNS[:3], "Retry 2"]

    exports.chatgpt_append(record, "user", "How small?", parent=answer, at=START + timedelta(hours=1))
    exports.chatgpt_append(record, "assistant", "Twenty litres.")
    capture(mind, "chatgpt", chat, record)
    assert stored(mind) == [[*TURNS[:2], "How small?", "Twenty litres."]]
    assert mind.call("show", id="size")["ending"] == "withdrawn"

    capture(mind, "chatgpt", chat, first)
    assert [message["text"] for message in mind.export("message")] == TURNS
    assert mind.current() == ["Size matters"]


def test_an_edited_first_prompt_replaces_the_whole_chat(mind):
    for turns in (TURNS, ["Which wheel?", "A kick wheel."]):
        capture(mind, "gemini", *chat_on("gemini", "Kiln", turns))
    assert stored(mind) == [["Which wheel?", "A kick wheel."]]


def test_a_late_or_partial_capture_takes_nothing_away(mind):
    chat, record = chat_on("gemini", "Kiln", TURNS)
    capture(mind, "gemini", chat, record)
    capture(mind, "gemini", *chat_on("gemini", "Kiln", TURNS[:2]), seen_at=START + timedelta(seconds=30))
    _, longer = chat_on("gemini", "Kiln", [*TURNS, "Where?", "In the shed."])
    capture(mind, "gemini", chat, {"turns": longer["turns"][:1], "cursor": "more"})
    assert stored(mind) == [[*TURNS, "Where?", "In the shed."]]


def test_secrets_are_redacted_and_saved_memories_kept(mind):
    key = "ghp_" + "a1B2c3D4e5F6" * 3
    record = exports.chatgpt_chat("Keys", [f"My token is {key}", "Rotate it."], memories=["Owns a kiln."])
    capture(mind, "chatgpt", record["id"], record)
    assert key not in str(stored(mind))
    assert mind.current() == ["Owns a kiln."]


def test_what_is_declined(mind):
    chat, record = chat_on("claude", "Kiln", TURNS)
    assert capture(mind, "claude", chat, record | {"is_temporary": True}) == "declined"
    assert capture(mind, "claude", chat, {"chat_messages": [{"body": "Hello"}]}) == "unreadable"
    mind.call("exclude", project="Studio")
    assert capture(mind, "claude", chat, record | {"project": {"uuid": "p", "name": "Studio"}}) == "declined"
    mind.call("pause", paused=True)
    assert capture(mind, "claude", chat, record) == "declined"
    assert stored(mind) == []


def test_gemini_gives_the_chosen_draft_without_its_marks():
    chat, record = chat_on("gemini", "Kiln", TURNS[:2])
    replies = record["turns"][0][3]
    replies[0].append(
        ["rc_b", ["[cite_start]Gas. [cite: 1, 2]\nhttp://googleusercontent.com/card_content/0"]]
    )
    replies[3] = "rc_b"
    assert [m.text for m in READERS["gemini"](chat, record, START).chat.messages] == ["Which kiln?", "Gas."]


_KEYS = st.sampled_from(
    ["mapping", "messages", "chat_messages", "turns", "message", "parent", "id", "content", "parts", "text"]
)
_ANY = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(_KEYS, inner, max_size=3),
    max_leaves=20,
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.dictionaries(_KEYS, _ANY, max_size=4))
def test_any_shape_is_read_as_far_as_it_goes(record):
    for reader in READERS.values():
        chat = reader("chat", record, START).chat
        assert all(message.text and message.conversation == chat.id for message in chat.messages)

"""Lists, filters, search and the reader."""

import threading

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from desktop.driving import bring_in, choose, click_row, keys, press, read, titles, until, words
from mindgraph.client import Client
from mindgraph_desktop.pages import chats
from product import chat

ROSES = "The roses are pruned in February"


def test_the_list_serves_the_keyboard_where_there_is_no_opengl(window):
    space = window.workspace
    assert space.page is space.memories
    rows = space.memories.list
    click_row(rows, ROSES)
    read(space.inspector, "February 2025")
    keys(window, "Up")
    read(space.inspector, "Ledgerly uses Postgres")
    assert rows.currentIndex().data().startswith("Ledgerly uses Postgres, Replaced")
    keys(window, "Esc")
    until(lambda: not space.inspector.isVisible())


def test_filters_narrow_the_list_and_the_search(window):
    space = window.workspace
    choose(space.top_bar.filter.menu(), "Kind", "Decisions")
    until(lambda: "Ledgerly uses SQLite" in (shown := titles(space.memories.list)) and ROSES not in shown)
    click_row(space.sidebar.list, "Garden")
    read(space.memories, "No memories match")
    press(space.memories, "Clear the filter")
    space.open_page(space.dream)  # which has nothing to narrow
    click_row(space.sidebar.list, "Garden")
    assert space.page is space.memories
    until(lambda: titles(space.memories.list) == [ROSES])
    QTest.keyClicks(space.top_bar.search, "roses Ledgerly")
    assert until(lambda: titles(space.results.list)) == [ROSES]


def test_general_is_searched_in_itself_and_topics_follow_the_project(window, owner, tmp_path):
    turns = [f"Quince jam, batch {number}: quince jam." for number in range(40)]
    bring_in(owner, tmp_path, chat("jam", "2025-05-05", *turns, source="pantry", project="Preserves"))
    aside = "My neighbour Ingrid once mentioned, among much else, a tree of hers that may be a quince"
    kept = [
        owner.call("remember", text=aside),
        owner.call("remember", text="My friend Tobias brings the jars", project="Preserves"),
    ]
    assert aside not in [hit["text"] for hit in owner.call("recall", query="quince jam", limit=24)["results"]]
    space = window.workspace
    until(lambda: {"General", "Preserves"} <= set(titles(space.sidebar.list)))
    space.open_page(space.topics)

    def people():
        names = {chip.accessibleName().partition(",")[0] for chip in space.topics.map.chips.values()}
        return names & {"Ingrid", "Tobias"}

    until(lambda: people() == {"Ingrid", "Tobias"})
    click_row(space.sidebar.list, "Preserves")
    until(lambda: people() == {"Tobias"})
    choose(space.top_bar.filter.menu(), "Project", "General")
    until(lambda: people() == {"Ingrid"})
    read(space.topics, "Topics in General")
    QTest.keyClicks(space.top_bar.search, "quince jam")
    assert aside in until(lambda: titles(space.results.list))
    assert not any("batch" in title for title in titles(space.results.list))
    for memory in kept:
        owner.call("forget", id=memory["id"])
    owner.call("remove", source="pantry")


def test_search_answers_as_of_the_sliders_date(window):
    space = window.workspace
    QTest.keyClicks(space.top_bar.search, "Ledgerly uses")
    assert "Ledgerly uses Postgres" not in until(lambda: titles(space.results.list))
    while window.state.moment is None or window.state.as_of > "2025-06-01":
        QTest.keyClick(space.timeline.slider, Qt.Key.Key_Left)
    until(lambda: "Ledgerly uses Postgres" in titles(space.results.list))
    assert "Ledgerly uses SQLite" not in titles(space.results.list)
    QTest.keyClick(space.top_bar.search, Qt.Key.Key_Escape)
    assert space.sidebar.isVisible()


def test_a_memory_leads_to_its_history_and_to_its_place_in_the_chat(window):
    space, reader = window.workspace, window.workspace.chats.reader
    click_row(space.memories.list, "Ledgerly uses Postgres")
    press(space.inspector, "Ledgerly uses SQLite")
    read(space.inspector, "since it has to work offline")
    press(space.inspector, "Open the chat")
    read(reader, "A sound choice:\none file\nno server")
    viewport = reader.body.viewport()
    until(lambda: 0 <= reader.cited_card.mapTo(viewport, QPoint()).y() < 120)
    assert "moved Ledgerly to SQLite" in words(reader.cited_card)
    press(reader, "8 later messages")
    read(reader, "Filler number 59.")
    keys(window, "Esc")
    assert space.page is space.memories


def test_the_reader_keeps_its_place_when_a_message_is_unfolded(window, owner, tmp_path):
    long = "\n\n".join(f"Paragraph {number} of the survey." for number in range(200))
    bring_in(owner, tmp_path, chat("survey", "2025-03-03", "Go on.", long, title="Survey", source="surveys"))
    reader = window.workspace.chats.reader
    bar = reader.body.verticalScrollBar()
    window.state.reading_wanted.emit("survey", "")
    until(lambda: bar.maximum() > 2000)
    bar.triggerAction(bar.SliderAction.SliderToMaximum)
    place = bar.value()
    press(reader, "Show more")
    read(reader, "Paragraph 199")
    until(lambda: bar.maximum() > place + 1000 and bar.value() == place)
    owner.call("remove", source="surveys")


def test_a_scene_that_is_slow_to_come_is_announced(open_window, owner, monkeypatch):
    allowed, call = threading.Event(), Client.call

    def slow(client, operation, **arguments):
        if operation == "graph":
            allowed.wait()
        return call(client, operation, **arguments)

    monkeypatch.setattr(Client, "call", slow)
    window = open_window(owner.profile)
    read(window, "You can search meanwhile")
    assert "No memories" not in words(window)
    allowed.set()
    until(lambda: ROSES in titles(window.workspace.memories.list))
    assert "meanwhile" not in words(window)


def test_an_open_topic_map_gains_a_name_that_is_found_after_its_memory_arrived(window, owner):
    space = window.workspace
    space.open_page(space.topics)
    until(lambda: owner.call("catch_up")["finished"] and window.state.runner.is_idle)
    kept = owner.call("remember", text="My cousin Matilda keeps bees")
    until(lambda: any("Matilda" in chip.accessibleName() for chip in space.topics.map.chips.values()))
    owner.call("forget", id=kept["id"])


def test_the_topic_map_follows_the_slider(window, owner):
    owner.call("remember", text="The kiln has a new element", at="2025-10-01", project="Pottery")
    owner.call("remember", text="The loom is warped with linen", project="Weaving")
    owner.call("pin_topic", name="Pottery")
    space = window.workspace
    keys(window, "Ctrl+3")
    press(space.topics, "Pottery, focus")
    until(
        lambda: all(
            chip.glide.state() == chip.glide.State.Stopped for chip in space.topics.map.chips.values()
        )
    )
    chips = [chip.geometry() for chip in space.topics.map.chips.values()]
    assert not any(one.intersects(other) for number, one in enumerate(chips) for other in chips[:number])
    press(space.topics, "Search")
    assert space.top_bar.search.text() == "Pottery"

    def has_weaving():
        return any("Weaving" in chip.accessibleName() for chip in space.topics.map.chips.values())

    until(has_weaving)
    QTest.keyClick(space.timeline.slider, Qt.Key.Key_Home)
    until(lambda: not has_weaving())


def test_scrolling_reaches_the_oldest_chat(window, owner, monkeypatch, tmp_path):
    monkeypatch.setattr(chats, "_PAGE", 20)
    years = range(2019, 1969, -1)
    turns = [one for y in years for one in chat(f"y{y}", f"{y}-01-02", "Hi", title=str(y), source="diary")]
    bring_in(owner, tmp_path, turns)
    page = window.workspace.chats
    window.state.clear_filter()
    window.workspace.open_page(page)
    read(page, "20 chats · scroll for older ones")
    until(lambda: page.list.scrollToBottom() or "1970" in titles(page.list))
    assert titles(page.list)[-50:] == list(map(str, years)) and "older" not in words(page)
    owner.call("remove", source="diary")

"""Lists, filters, search and the reader."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from desktop.driving import choose, click_row, keys, press, read, titles, until, words
from exports import jsonl, write
from mindgraph_desktop.pages import chats
from product import chat


def test_the_list_serves_the_keyboard_where_there_is_no_opengl(window):
    space = window.workspace
    assert space.page is space.memories
    rows = space.memories.list
    click_row(rows, "The roses are pruned in February")
    read(space.inspector, "February 2025")
    keys(window, "Up")
    read(space.inspector, "Ledgerly uses Postgres")
    assert rows.currentIndex().data().startswith("Ledgerly uses Postgres, Replaced")
    keys(window, "Esc")
    until(lambda: not space.inspector.isVisible())


def test_filters_narrow_the_list_and_the_search(window):
    space = window.workspace
    choose(space.top_bar.filter.menu(), "Kind", "Decisions")
    until(lambda: titles(space.memories.list) == ["Ledgerly uses SQLite"])
    press(space.top_bar, "Clear the filter")
    click_row(space.sidebar.list, "Garden")
    until(lambda: titles(space.memories.list) == ["The roses are pruned in February"])
    QTest.keyClicks(space.top_bar.search, "roses Ledgerly")
    assert until(lambda: titles(space.results.list)) == ["The roses are pruned in February"]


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
    press(space.inspector, "Open conversation")
    read(reader, "A sound choice:\none file\nno server")
    viewport = reader.body.viewport()
    until(lambda: 0 <= reader.cited_card.mapTo(viewport, QPoint()).y() < 120)
    assert "moved Ledgerly to SQLite" in words(reader.cited_card)
    press(reader, "8 later messages")
    read(reader, "Filler number 59.")
    keys(window, "Esc")
    assert space.page is space.memories


def test_the_topic_map_follows_the_slider(window, owner):
    for day in ("01", "02", "03"):
        owner.call(
            "remember",
            text=f"On day {day} my colleague Zofia Nowak fixed the kiln",
            at=f"2025-10-{day}",
            project="Pottery",
        )
    owner.call("pin_topic", name="Pottery")
    space = window.workspace
    keys(window, "Ctrl+3")
    press(space.topics, "Pottery, focus")
    chips = [chip.geometry() for chip in space.topics.map.chips.values()]
    assert not any(one.intersects(other) for number, one in enumerate(chips) for other in chips[:number])
    press(space.topics, "Search")
    assert space.top_bar.search.text() == "Pottery"
    QTest.keyClick(space.timeline.slider, Qt.Key.Key_Home)
    until(lambda: not any("Zofia" in chip.accessibleName() for chip in space.topics.map.chips.values()))


def test_scrolling_reaches_the_oldest_chat(window, owner, monkeypatch, tmp_path):
    monkeypatch.setattr(chats, "_PAGE", 20)
    years = range(2019, 1969, -1)
    turns = [one for y in years for one in chat(f"y{y}", f"{y}-01-02", "Hi", title=str(y), source="diary")]
    path = write(tmp_path / "diary.jsonl", jsonl([turn | {"distilled": True} for turn in turns]))
    started = owner.call("start_import", paths=[str(path)])["id"]
    until(lambda: owner.call("import_status", id=started, wait=1)["finished"])
    page = window.workspace.chats
    window.state.clear_filter()
    window.workspace.open_page(page)
    read(page, "20 chats · scroll for older ones")
    until(lambda: page.list.scrollToBottom() or "1970" in titles(page.list))
    assert titles(page.list)[-50:] == list(map(str, years)) and "older" not in words(page)
    owner.call("remove", source="diary")

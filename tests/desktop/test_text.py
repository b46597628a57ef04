"""A person's text is never markup, and loads nothing."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextDocument
from PySide6.QtWidgets import QLabel

from desktop.driving import click_row, pixels, read
from mindgraph_desktop.look.markdown import Prose
from mindgraph_desktop.look.text import tooltip, wrap
from mindgraph_desktop.look.theme import font

MARKUP = "<img src='x.png'> & <b>bold</b>"


def test_markup_is_shown_as_written(window):
    space = window.workspace
    click_row(space.memories.list, MARKUP)
    read(space.inspector, MARKUP)
    assert {label.textFormat() for label in window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    filters = space.top_bar.filter.menu()
    filters.aboutToShow.emit()
    assert "R&&D <i>lab</i>" in [action.text() for action in filters.actions()[0].menu().actions()]
    tip = QTextDocument()
    tip.setHtml(tooltip(MARKUP))
    assert tip.toPlainText() == MARKUP


@pytest.mark.parametrize(
    "form", ["![a cat]({})", "<img src='{}'>", "| a |\n|-|\n| ![a cat]({}) |", "[![x]({0})]({0})"]
)
def test_markdown_draws_no_picture(themed, qtbot, tmp_path, form):
    red = QImage(40, 40, QImage.Format.Format_RGB32)
    red.fill(Qt.GlobalColor.red)
    red.save(str(tmp_path / "red.png"))
    prose = Prose(form.format((tmp_path / "red.png").as_uri()))
    qtbot.addWidget(prose)
    prose.show()
    assert not (pixels(prose) == (255, 0, 0)).all(-1).any()
    assert "\ufffc" not in prose.document().toRawText()


def test_a_table_after_code_starts_with_its_heading(themed, qtbot):
    prose = Prose("```\nx\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |")
    qtbot.addWidget(prose)
    assert prose.toPlainText().strip().splitlines() == ["x", "a", "b", "1", "2"]


def test_only_web_links_are_handed_to_the_browser(themed, qtbot, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()))
    prose = Prose("text")
    qtbot.addWidget(prose)
    for address in ("file:///notes.txt", "editor://open", "https://example.invalid/"):
        prose.anchorClicked.emit(QUrl(address))
    assert opened == ["https://example.invalid/"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("ab é漢😀\n", max_size=120), st.integers(24, 300))
def test_wrapping_loses_no_character(themed, text, width):
    assert "".join("".join(wrap(text, font(), width, 0)).split()) == "".join(text.split())
    assert len(wrap(text, font(), width, 2)) <= 2

"""Using the window as a person does: by what is written on things, with real clicks, keys and drops."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QTextEdit,
)

from exports import jsonl, write
from mindgraph_desktop.look.dialogs import Prompt

LEFT = Qt.MouseButton.LeftButton


def until(condition, seconds=120):
    """The deadline only ends a test that has failed. It measures nothing."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        loop = QEventLoop()  # unlike QTest.qWait, it lets the runner's threads run
        QTimer.singleShot(15, loop.quit)
        loop.exec()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return result


def bring_in(owner, folder, records):
    """Imports them as they are, so that no model's opinion adds memories."""
    ready = [one | {"distilled": True} if one["type"] == "message" else one for one in records]
    report = owner.call("start_import", paths=[str(write(folder / "records.jsonl", jsonl(ready)))])
    while not report["finished"]:
        report = owner.call("import_status", id=report["id"], wait=5)


def _shown(widget, kind):
    """Not those of its dialogs, which Qt counts among its children."""
    return [one for one in widget.findChildren(kind) if one.isVisible() and one.window() is widget.window()]


def _uncovered(widget):
    """QTest would go straight through a dialog, even one that still waits for the owner's answer."""
    return QApplication.activeModalWidget() in (None, widget.window())


def words(widget):
    """All that can be read in it."""
    labels = [label.text() for label in _shown(widget, QLabel)]
    return "\n".join(labels + [text.toPlainText() for text in _shown(widget, QTextEdit)])


def read(widget, text):
    until(lambda: text in words(widget))


def find_button(widget, name):
    named = (b for b in _shown(widget, QAbstractButton) if name in (b.text().strip(), b.accessibleName()))
    return next((button for button in named if button.isEnabled()), None)


def press(widget, name):
    QTest.mouseClick(until(lambda: _uncovered(widget) and find_button(widget, name)), LEFT)


def choose(menu, *path):
    """Open a menu and click through it."""
    until(lambda: not QApplication.activeModalWidget())
    menu.popup(menu.pos())
    for name in path:
        action = next(action for action in menu.actions() if action.text() == name)
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        if menu := action.menu():
            until(menu.isVisible)


def titles(rows):
    return [row.title for row in rows.rows if row.key is not None]


def spot_of(rows, title):
    until(lambda: rows.isVisible() and _uncovered(rows) and title in titles(rows))
    index = rows.index_of(next(row.key for row in rows.rows if row.key and row.title == title))
    rows.scrollTo(index)
    return rows.visualRect(index).center()


def click_row(rows, title):
    QTest.mouseClick(rows.viewport(), LEFT, pos=spot_of(rows, title))


def choose_for_row(rows, title, item):
    spot = spot_of(rows, title)
    rows.customContextMenuRequested.emit(spot)
    choose(QApplication.activePopupWidget(), item)


def keys(window, sequence):
    until(lambda: _uncovered(window))
    window.activateWindow()
    until(window.isActiveWindow)
    QTest.keySequence(window.focusWidget() or window, QKeySequence(sequence))


def _opened(window, kind, is_wanted=lambda _: True):
    return until(lambda: next((d for d in window.findChildren(kind) if d.isVisible() and is_wanted(d)), None))


def message(window, title):
    return _opened(window, QDialog, lambda dialog: dialog.accessibleName() == title)


def prompt(window, text=None):
    """The open question, with `text` typed over its first field."""
    dialog = _opened(window, Prompt, lambda one: one.confirm.isEnabled())  # not one that is being answered
    if text is not None:
        QTest.keySequence(dialog.focusWidget(), QKeySequence.StandardKey.SelectAll)
        QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Delete)
        QTest.keyClicks(dialog.focusWidget(), text)
    return dialog


def pick_path(window, path):
    dialog = _opened(window, QFileDialog)
    dialog.findChild(QLineEdit).setText(str(path))
    dialog.accept()


def drop(window, *paths):
    """Whether the window took them."""
    data = QMimeData()
    data.setUrls([path if isinstance(path, QUrl) else QUrl.fromLocalFile(str(path)) for path in paths])
    actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    details = (
        QPointF(window.rect().center()),
        actions,
        data,
        LEFT,
        Qt.KeyboardModifier.NoModifier,
    )
    entering, dropping = QDragEnterEvent(*details), QDropEvent(*details)
    QApplication.sendEvent(window.windowHandle(), entering)
    if entering.isAccepted():
        QApplication.sendEvent(window.windowHandle(), dropping)
    return entering.isAccepted()


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(float)


def likeness(picture, point, colour):
    """How far the light around a point has the colour's hue, from -1 to 1."""
    x, y = round(point.x()), round(point.y())
    seen, wanted = picture[y - 5 : y + 6, x - 5 : x + 6].mean((0, 1)), np.array(QColor(colour).getRgb()[:3])
    return float(np.corrcoef(seen, wanted)[0, 1])


def brightness(picture, point):
    x, y = round(point.x()), round(point.y())
    return float(picture[y - 2 : y + 3, x - 2 : x + 3].mean())

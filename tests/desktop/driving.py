"""Using the window as a person does: by what is written on things, with real clicks, keys and drops."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel, QLineEdit, QTextEdit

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


def words(widget):
    """All that can be read in it."""
    labels = [label.text() for label in widget.findChildren(QLabel) if label.isVisible()]
    return "\n".join(
        labels + [text.toPlainText() for text in widget.findChildren(QTextEdit) if text.isVisible()]
    )


def read(widget, text):
    until(lambda: text in words(widget))


def find_button(widget, name):
    named = (
        b for b in widget.findChildren(QAbstractButton) if name in (b.text().strip(), b.accessibleName())
    )
    return next((button for button in named if button.isVisible() and button.isEnabled()), None)


def press(widget, name):
    """QTest would click straight through a question that is still waiting for the owner's answer."""

    def uncovered():
        button = find_button(widget, name)
        return button if button and QApplication.activeModalWidget() in (None, button.window()) else None

    QTest.mouseClick(until(uncovered), LEFT)


def choose(menu, *path):
    """Open a menu and click through it."""
    menu.popup(menu.pos())
    for name in path:
        action = next(action for action in menu.actions() if action.text() == name)
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        if menu := action.menu():
            until(menu.isVisible)


def titles(rows):
    return [row.title for row in rows.rows if row.key is not None]


def spot_of(rows, title):
    until(lambda: title in titles(rows))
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
    window.activateWindow()
    until(window.isActiveWindow)
    QTest.keySequence(window.focusWidget() or window, QKeySequence(sequence))


def _opened(window, kind):
    return until(lambda: next((dialog for dialog in window.findChildren(kind) if dialog.isVisible()), None))


def prompt(window, text=None):
    """The open question, with `text` typed over its first field."""
    dialog = _opened(window, Prompt)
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

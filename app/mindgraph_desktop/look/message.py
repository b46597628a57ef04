"""A dialog that only tells."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from mindgraph_desktop.look import theme
from mindgraph_desktop.look.text import Label
from mindgraph_desktop.look.widgets import button, column, row

_WIDTH = 480


def show_message(
    parent: QWidget, title: str, text: str, *below: QWidget, also: QPushButton | None = None
) -> QDialog:
    dialog = QDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("MindGraph")
    dialog.setAccessibleName(title)
    done = button("Done", dialog.accept, "primary")
    done.setDefault(True)
    dialog.setLayout(
        column(
            Label(title, 17, weight=theme.BOLD, lines=3),
            Label(text, colour=theme.SOFT, lines=0),
            *below,
            6,
            row(None, *([also] if also else []), done),
            gap=12,
            margins=(24, 22, 24, 20),
        )
    )
    dialog.setFixedSize(_WIDTH, dialog.heightForWidth(_WIDTH))
    done.setFocus()
    dialog.open()
    return dialog

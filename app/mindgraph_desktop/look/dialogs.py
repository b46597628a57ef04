"""Small dialogs. None runs an event loop of its own, and a failure appears in the one that caused it."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QDir, QRectF, Qt
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent, QShortcut, QTextCursor
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QRadioButton,
    QToolButton,
    QWidget,
)

from mindgraph_desktop.look import theme
from mindgraph_desktop.look.icons import draw_icon, icon
from mindgraph_desktop.look.text import Label, ProblemLabel
from mindgraph_desktop.look.widgets import button, column, row
from mindgraph_desktop.runner import Runner, Then, Work

_WIDTH = 480


class _Dialog(QDialog):
    def __init__(
        self, parent: QWidget, title: str, text: str, parts: Sequence[QWidget], buttons: Sequence[QPushButton]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("MindGraph")
        self.setAccessibleName(title)
        words = Label(title, 17, weight=theme.BOLD, lines=3), Label(text, colour=theme.SOFT, lines=0)
        self.setLayout(column(*words, *parts, 6, row(None, *buttons), gap=12, margins=(24, 22, 24, 20)))
        self._fit()

    def _fit(self) -> None:
        self.setFixedSize(_WIDTH, self.heightForWidth(_WIDTH))


def show_message(
    parent: QWidget,
    title: str,
    text: str,
    *below: QWidget,
    also: QPushButton | None = None,
    verb: str = "Done",
) -> QDialog:
    done = button(verb, look="primary")
    dialog = _Dialog(parent, title, text, below, [also, done] if also else [done])
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    done.clicked.connect(dialog.accept)
    done.setDefault(True)
    done.setFocus()
    dialog.open()
    return dialog


class Prompt(_Dialog):
    """Asks, then writes. It stays open until the owner has agreed."""

    def __init__(
        self, parent: QWidget, title: str, explanation: str, verb: str, *fields: QWidget, danger: bool = False
    ) -> None:
        problem, cancel = ProblemLabel(), button("Cancel")
        confirm = button(verb, look="danger" if danger else "primary")
        super().__init__(parent, title, explanation, [*fields, problem], [cancel, confirm])
        self.problem, self.confirm, self._cancel, self._verb = problem, confirm, cancel, verb
        cancel.clicked.connect(self.reject)
        confirm.setDefault(not danger)
        QShortcut(QKeySequence("Ctrl+Return"), self, confirm.click)
        (fields[0] if fields and not danger else cancel).setFocus()

    def ask(self, runner: Runner, work: Callable[[], Work], then: Then | None = None) -> None:
        """`work` is called on confirming, to read the fields."""

        def submit() -> None:
            self._set_working(True)
            runner.write(work(), succeed, fail)

        def succeed(result: object) -> None:
            self.accept()
            self.deleteLater()
            if then:
                then(result)

        def fail(problem: str) -> None:
            if not self.isVisible():
                runner.failed.emit(problem)
                self.deleteLater()
                return
            self._set_working(False)
            self.problem.report(problem)
            self._fit()

        def discard() -> None:
            if self.confirm.isEnabled():  # or the answer, which is on its way, still needs this dialog
                self.deleteLater()

        self.confirm.clicked.connect(submit)
        self.rejected.connect(discard)
        self.open()

    def _set_working(self, is_working: bool) -> None:
        self.confirm.setEnabled(not is_working)
        self.confirm.setText("Working…" if is_working else self._verb)
        self._cancel.setText("Close" if is_working else "Cancel")  # the work cannot be called back


class _Choice(QComboBox):
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            draw_icon(painter, "down", theme.SOFT, QRectF(self.width() - 26, self.height() / 2 - 8, 16, 16))


class Options(QWidget):
    """One of a few, each with a line that explains it."""

    def __init__(self, explanations: Mapping[str, str], current: str) -> None:
        super().__init__()
        self._buttons = {name: QRadioButton(name.capitalize()) for name in explanations}
        self.setLayout(
            column(
                *(
                    column(self._buttons[name], row(26, Label(explanation, 12, theme.FAINT), gap=0), gap=0)
                    for name, explanation in explanations.items()
                ),
                gap=12,
            )
        )
        self._buttons[current].setChecked(True)
        self.setFocusProxy(self._buttons[current])

    @property
    def chosen(self) -> str:
        return next(name for name, option in self._buttons.items() if option.isChecked())


def line_field(name: str, text: str = "") -> QLineEdit:
    field = QLineEdit(text)
    field.setAccessibleName(name)
    field.setPlaceholderText(name)
    field.selectAll()
    return field


def text_field(name: str, text: str = "") -> QPlainTextEdit:
    field = QPlainTextEdit(text)
    field.setAccessibleName(name)
    field.setPlaceholderText(name)
    field.setTabChangesFocus(True)
    field.setFixedHeight(130)
    field.moveCursor(QTextCursor.MoveOperation.End)
    return field


def choice_field(
    name: str, choices: Sequence[str], current: str = "", *, editable: bool = False
) -> QComboBox:
    field = _Choice()
    field.setAccessibleName(name)
    field.setEditable(editable)
    field.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    field.setMinimumContentsLength(16)
    field.addItems(list(choices))
    field.setCurrentText(current)
    if line := field.lineEdit():
        line.setPlaceholderText(name)
    return field


def choose_files(parent: QWidget, title: str, then: Callable[[list[str]], object]) -> None:
    _file_dialog(parent, title, QFileDialog.FileMode.ExistingFiles, then).open()


def choose_file(parent: QWidget, title: str, then: Callable[[str], object]) -> None:
    _file_dialog(parent, title, QFileDialog.FileMode.ExistingFile, lambda paths: then(paths[0])).open()


def choose_folder(parent: QWidget, title: str, then: Callable[[str], object]) -> None:
    dialog = _file_dialog(parent, title, QFileDialog.FileMode.Directory, lambda paths: then(paths[0]))
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()


def choose_destination(parent: QWidget, title: str, name: str, then: Callable[[str], object]) -> None:
    dialog = _file_dialog(parent, title, QFileDialog.FileMode.AnyFile, lambda paths: then(paths[0]))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(name.rpartition(".")[2])
    dialog.selectFile(name)
    dialog.open()


def _file_dialog(
    parent: QWidget, title: str, mode: QFileDialog.FileMode, then: Callable[[list[str]], object]
) -> QFileDialog:
    dialog = QFileDialog(parent, title, QDir.homePath())
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    dialog.resize(820, 520)
    # Where the system has no dialog of its own, Qt's has black arrows.
    for name, glyph in {"backButton": "back", "forwardButton": "arrow", "toParentButton": "up"}.items():
        if arrow := dialog.findChild(QToolButton, name):
            arrow.setIcon(icon(glyph))
    dialog.accepted.connect(lambda: then(dialog.selectedFiles()))
    return dialog

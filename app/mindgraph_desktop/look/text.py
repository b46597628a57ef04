"""Text that stays text. Qt would read HTML in labels and tooltips, and ampersands in menus and buttons."""

import html
import math

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent, QTextLayout, QTextOption
from PySide6.QtWidgets import QLabel, QSizePolicy

from mindgraph_desktop.look.theme import BAD, BOLD, FAINT, REGULAR, TEXT, font
from mindgraph_desktop.wording import sentence

_CHARACTERS_PER_LINE = 400  # more than any line holds, so a huge text costs no more than a short one
_LONGEST_CAPTION = 48


def tooltip(text: str) -> str:
    return f"<qt>{html.escape(text[:600])}</qt>" if text else ""


def caption(text: str, longest: int = _LONGEST_CAPTION) -> str:
    """For a menu item, tab or button."""
    text = " ".join(text.split())
    return (text if len(text) <= longest else text[: longest - 1] + "…").replace("&", "&&")


def line_height(face: QFont) -> int:
    return round(face.pixelSize() * (1.45 if face.pixelSize() < 17 else 1.28))


def wrap(text: str, face: QFont, width: float, most: int) -> list[str]:
    """At most `most` lines, the last with an ellipsis if need be. With 0, all lines and their breaks."""
    if most:
        text = " ".join(text[: most * _CHARACTERS_PER_LINE].split())
    layout = QTextLayout(text.replace("\n", "\u2028"), face)
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    units, lines = text.encode("utf-16-le", "replace"), list[str]()  # Qt counts in UTF-16
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        start = 2 * line.textStart()
        if len(lines) + 1 == most:
            rest = units[start:].decode("utf-16-le", "replace")
            lines.append(QFontMetricsF(face).elidedText(rest, Qt.TextElideMode.ElideRight, width))
            break
        lines.append(units[start : start + 2 * line.textLength()].decode("utf-16-le", "replace").rstrip())
    layout.endLayout()
    return lines


def draw_lines(
    painter: QPainter, lines: list[str], face: QFont, colour: str, where: QRectF, centred: bool = False
) -> None:
    metrics, step = QFontMetricsF(face), line_height(face)
    painter.setFont(face)
    painter.setPen(QColor(colour))
    baseline = round(where.top() + (step + metrics.capHeight()) / 2)
    for number, line in enumerate(lines):
        indent = (where.width() - metrics.horizontalAdvance(line)) / 2 if centred else 0
        painter.drawText(QPointF(where.left() + indent, baseline + number * step), line)


class Label(QLabel):
    """Plain text that wraps anywhere and ends in an ellipsis, so that no text can stretch a panel."""

    def __init__(
        self,
        text: str = "",
        size: int = 13,
        colour: str = TEXT,
        weight: QFont.Weight = REGULAR,
        *,
        lines: int = 1,
        centred: bool = False,
        spacing: float = 0,
    ) -> None:
        super().__init__()
        self._face, self._colour, self._most, self._centred = (
            font(size, weight, spacing),
            colour,
            lines,
            centred,
        )
        self._wrapped: dict[tuple[str, int], list[str]] = {}
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(lines != 1)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(lines != 1)
        self.setSizePolicy(policy)

    def sizeHint(self) -> QSize:
        width = math.ceil(QFontMetricsF(self._face).horizontalAdvance(self.text()[:_CHARACTERS_PER_LINE])) + 1
        return QSize(width, line_height(self._face))

    def minimumSizeHint(self) -> QSize:
        return QSize(min(self.sizeHint().width(), 24), line_height(self._face))

    def heightForWidth(self, width: int) -> int:
        return max(len(self._lines(width)), 1) * line_height(self._face)

    def paintEvent(self, event: QPaintEvent) -> None:
        lines = self._lines(self.width())
        spare = max(self.height() - len(lines) * line_height(self._face), 0)
        with QPainter(self) as painter:
            where = QRectF(0, spare // 2, self.width(), self.height())
            draw_lines(painter, lines, self._face, self._colour, where, self._centred)

    def _lines(self, width: int) -> list[str]:
        key = self.text(), width
        if key not in self._wrapped:
            if len(self._wrapped) > 8:
                self._wrapped.clear()
            self._wrapped[key] = wrap(key[0], self._face, max(width, 24), self._most)
        return self._wrapped[key]


def heading(text: str) -> Label:
    return Label(text.upper(), 11, FAINT, BOLD, spacing=0.7)


class ProblemLabel(Label):
    """Hidden until something goes wrong where it stands."""

    def __init__(self, padding: int = 0) -> None:
        """`padding` is above and below it, and takes no room while it is hidden."""
        super().__init__("", 13, BAD, lines=6)
        self._padding = padding
        self.hide()

    def heightForWidth(self, width: int) -> int:
        return super().heightForWidth(width) + 2 * self._padding

    def report(self, problem: str = "") -> None:
        self.setText(sentence(problem) if problem else "")
        self.setVisible(bool(problem))

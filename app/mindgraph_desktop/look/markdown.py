"""Text to read and copy, as tall as it needs. Its Markdown has no HTML and loads no file or address."""

import math

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QFontDatabase,
    QResizeEvent,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
    QWheelEvent,
)
from PySide6.QtWidgets import QTextBrowser

from mindgraph_desktop.look import theme
from mindgraph_desktop.look.text import tooltip

_Feature = QTextDocument.MarkdownFeature
_DIALECT = _Feature.MarkdownDialectGitHub | _Feature.MarkdownNoHTML
_CODE_BACKING = "#1B2333"
_OPENED_SCHEMES = ("http", "https")


class Prose(QTextBrowser):
    def __init__(self, text: str, *, markdown: bool = True, size: int = 14) -> None:
        super().__init__()
        self.setOpenLinks(False)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFont(theme.font(size))
        self.anchorClicked.connect(_open_link)
        document = self.document()
        document.setUndoRedoEnabled(False)
        document.setDocumentMargin(0)
        document.setIndentWidth(22)
        document.setLayoutEnabled(False)  # until it has its width
        if markdown:
            document.setMarkdown(text, _DIALECT)
        else:
            document.setPlainText(text)
        _restyle(document, markdown)

    def loadResource(self, kind: int, name: QUrl | str) -> bytes:
        return b""  # with None, Qt would go on to read local files itself

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.document().setLayoutEnabled(True)
        self.setFixedHeight(math.ceil(self.document().size().height()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def _open_link(address: QUrl) -> None:
    if address.scheme() in _OPENED_SCHEMES:
        QDesktopServices.openUrl(address)


def _is_code(block: QTextBlock) -> bool:
    return block.isValid() and block.blockFormat().hasProperty(QTextFormat.Property.BlockCodeLanguage)


def _restyle(document: QTextDocument, is_markdown: bool) -> None:
    cursor, block = QTextCursor(document), document.begin()
    cursor.beginEditBlock()
    while block.isValid():
        shape, is_code = block.blockFormat(), _is_code(block)
        cursor.setPosition(block.position())
        continues = (is_code and _is_code(block.previous())) or (
            block.textList() and block.previous().textList()
        )
        if is_markdown:
            shape.setTopMargin(0 if continues or cursor.currentTable() or not block.position() else 10)
            shape.setBottomMargin(0)
        shape.setNonBreakableLines(False)
        shape.setLineHeight(3, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
        if is_code:
            shape.setLineHeight(100, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
            shape.setBackground(QColor(_CODE_BACKING))
        elif shape.hasProperty(QTextFormat.Property.BlockQuoteLevel):
            shape.setLeftMargin(16)
        cursor.setBlockFormat(shape)
        _restyle_runs(cursor, block, is_code)
        block = block.next()
    for table in document.rootFrame().childFrames():
        if isinstance(table, QTextTable):
            grid = table.format()
            grid.setBorderCollapse(True)
            grid.setBorder(1)
            grid.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            grid.setBorderBrush(QColor(theme.BAR))
            grid.setCellPadding(6)
            grid.setTopMargin(10)
            table.setFormat(grid)
            corner = table.cellAt(0, 0)
            first = corner.firstCursorPosition()
            if first.atBlockEnd() and corner.lastPosition() > first.position():
                first.deleteChar()  # Qt puts an empty line here when the table follows a quote or code
    cursor.endEditBlock()


def _restyle_runs(cursor: QTextCursor, block: QTextBlock, is_code: bool) -> None:
    runs = [
        (block.position() + run.start, run.length, QTextCharFormat(run.format)) for run in block.textFormats()
    ]
    for start, length, style in reversed(runs):
        cursor.setPosition(start)
        cursor.setPosition(start + length, QTextCursor.MoveMode.KeepAnchor)
        change = QTextCharFormat()
        if style.isImageFormat():
            change.setForeground(QColor(theme.FAINT))
            name = style.stringProperty(QTextFormat.Property.ImageAltText) or "picture"
            cursor.insertText(f"[{name}]", change)
            continue
        if is_code or style.fontFixedPitch():
            change.setFontFamilies([QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()])
            change.setProperty(QTextFormat.Property.FontPixelSize, 13)
            change.setForeground(QColor("#B9D3F5"))
        if block.blockFormat().hasProperty(QTextFormat.Property.BlockQuoteLevel):
            change.setForeground(QColor(theme.SOFT))
        if style.isAnchor():
            change.setToolTip(tooltip(style.anchorHref()))
        if block.blockFormat().headingLevel():
            change.setProperty(QTextFormat.Property.FontSizeAdjustment, 0)
            change.setProperty(QTextFormat.Property.FontPixelSize, 16)
        cursor.mergeCharFormat(change)

"""Colours, type and the style sheet."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from mindgraph.model.places import asset

NIGHT = "#070A12"
PANEL = "#0D111A"
CARD = "#141A26"
RAISED = "#1A2130"
RULE = "#1C2331"
EDGE = "#263044"
BAR = "#35415C"
TEXT = "#E9EEF7"
SOFT = "#A9B4C8"
FAINT = "#7F8BA3"
LINK = "#8FC1FF"
GOOD = "#45D6A8"
WARM = "#FFB23E"
BAD = "#FF7A66"
REPLACED = "#C9B8FF"

REGULAR, MEDIUM, BOLD = QFont.Weight.Normal, QFont.Weight.Medium, QFont.Weight.DemiBold

_STYLE = f"""
#panel {{ background: {PANEL}; }}
#page {{ background: {NIGHT}; }}
#strip {{ background: {CARD}; }}
#rule {{ background: {RULE}; }}
#card {{ background: {CARD}; border: 1px solid {EDGE}; border-radius: 10px; }}
#cited {{ background: {CARD}; border: 1px solid {LINK}; border-radius: 10px; }}
QScrollArea, #scrolled, QListView#rows, QTextBrowser {{ background: transparent; border: 0; outline: 0; }}
QPushButton {{ background: {CARD}; border: 1px solid {EDGE}; border-radius: 8px; padding: 0 14px;
    min-height: 32px; color: {TEXT}; outline: 0; }}
QPushButton:hover, QPushButton:checked {{ background: #1F2839; }}
QPushButton[look=primary] {{ background: {TEXT}; border-color: {TEXT}; color: {PANEL}; }}
QPushButton[look=primary]:hover {{ background: white; }}
QPushButton[look=danger] {{ background: #3A1B1B; border-color: #6B2E28; color: #FFB0A3; }}
QPushButton[look=quiet] {{ background: transparent; border-color: transparent; color: {SOFT};
    padding: 0 8px; }}
QPushButton[look=quiet]:hover, QPushButton[look=quiet]:checked {{ background: {RAISED}; color: {TEXT}; }}
QPushButton[look=link] {{ background: transparent; border-color: transparent; border-radius: 4px;
    color: {LINK}; padding: 0; min-height: 20px; text-align: left; }}
QPushButton[look=link]:hover {{ color: white; }}
QPushButton:focus {{ border-color: {LINK}; }}
QPushButton:disabled {{ background: {CARD}; border-color: {RULE}; color: {FAINT}; }}
QPushButton#round {{ border-radius: 19px; padding: 0; min-height: 36px; }}
QPushButton::menu-indicator {{ width: 0; image: none; }}
QLineEdit, QPlainTextEdit {{ background: {CARD}; border: 1px solid {EDGE}; border-radius: 9px;
    padding: 7px 8px; color: {TEXT}; placeholder-text-color: {FAINT}; }}
QLineEdit:focus, QPlainTextEdit:focus, QComboBox:focus {{ border-color: #4A6592; }}
QLineEdit {{ min-height: 20px; }}
QLineEdit:disabled {{ background: {PANEL}; border-color: {RULE}; placeholder-text-color: {BAR}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QComboBox {{ background: {CARD}; border: 1px solid {EDGE}; border-radius: 9px; min-height: 34px;
    padding-left: 11px; combobox-popup: 0; }}
QComboBox::drop-down {{ border: 0; width: 32px; }}
QComboBox QAbstractItemView {{ background: {CARD}; border: 1px solid {EDGE}; padding: 4px; outline: 0; }}
QRadioButton {{ spacing: 10px; outline: 0; }}
QRadioButton:focus {{ color: {LINK}; }}
QRadioButton::indicator {{ width: 14px; height: 14px; border: 1px solid {FAINT}; border-radius: 8px; }}
QRadioButton::indicator:checked {{ width: 6px; height: 6px; border: 5px solid {LINK}; }}
QTabBar {{ outline: 0; }}
QTabBar::tab {{ background: transparent; color: {FAINT}; padding: 11px 0 9px; margin: 0 8px;
    border-bottom: 2px solid transparent; }}
QTabBar::tab:hover {{ color: {SOFT}; }}
QTabBar::tab:selected {{ color: {TEXT}; border-color: {TEXT}; }}
QTabBar::tab:selected:focus {{ border-color: {LINK}; }}
QMenu {{ background: {CARD}; border: 1px solid {EDGE}; padding: 5px; menu-scrollable: 1; }}
QMenu::item {{ padding: 7px 26px 7px 12px; border-radius: 6px; }}
QMenu::item:selected {{ background: {EDGE}; }}
QMenu::item:disabled {{ color: {FAINT}; }}
QMenu::indicator {{ left: 6px; }}
QMenu::separator {{ height: 1px; background: {EDGE}; margin: 5px 8px; }}
QToolTip {{ background: {RAISED}; color: {TEXT}; border: 1px solid {EDGE}; padding: 4px; }}
QProgressBar {{ background: {EDGE}; border: 0; border-radius: 2px; max-height: 4px; min-height: 4px; }}
QProgressBar::chunk {{ background: {LINK}; border-radius: 2px; }}
QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: 8px; }}
QScrollBar:horizontal {{ height: 8px; }}
QScrollBar::handle {{ background: {EDGE}; border-radius: 3px; margin: 1px; min-height: 32px; }}
QScrollBar::handle:hover {{ background: {BAR}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
"""


@cache
def font(size: int = 13, weight: QFont.Weight = REGULAR, spacing: float = 0) -> QFont:
    """Shared: copy it before changing it."""
    face = QFont("Inter")
    face.setPixelSize(size)
    face.setWeight(weight)
    face.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    face.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    if spacing:
        face.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, spacing)
    return face


def tint(colour: str, opacity: float) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


def apply_theme(application: QApplication) -> None:
    for file in asset("fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(file))
    application.setStyle("Fusion")
    application.styleHints().setColorScheme(Qt.ColorScheme.Dark)
    role, palette = QPalette.ColorRole, QPalette(QColor(RAISED), QColor(PANEL))
    for colour, roles in {
        TEXT: (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText),
        CARD: (role.Base, role.AlternateBase, role.ToolTipBase),
        FAINT: (role.PlaceholderText,),
        LINK: (role.Link, role.LinkVisited),
        "#2F4B7C": (role.Highlight, role.Accent),
    }.items():
        for one in roles:
            palette.setColor(one, QColor(colour))
    application.setPalette(palette)
    application.setFont(font())
    application.setStyleSheet(_STYLE)
    application.setWindowIcon(QIcon(str(asset("icon.png"))))

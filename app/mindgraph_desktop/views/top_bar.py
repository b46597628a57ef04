"""The bar across the top: the name, the search box, the filters and the menus."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QMenu, QToolButton

from mindgraph.client.demo import DEMO_PROFILE
from mindgraph.model.places import DEFAULT_PROFILE, Profile
from mindgraph_desktop.look import theme
from mindgraph_desktop.look.icons import Logo, icon
from mindgraph_desktop.look.text import Label, caption
from mindgraph_desktop.look.widgets import add_item, attach_menu, button, icon_button, row
from mindgraph_desktop.state import State
from mindgraph_desktop.wording import count, dotted, source_name

SEARCH_KEYS = "Ctrl+K"
_ROOMY = 1300


class SearchBox(QLineEdit):
    stepped_down = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Search")
        self.setFont(theme.font(14))
        self.setFixedHeight(36)
        self.setMaxLength(500)
        self.setClearButtonEnabled(True)
        for clear in self.findChildren(QToolButton):
            clear.setIcon(icon("close"))
        self.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        keys = QKeySequence(SEARCH_KEYS).toString(QKeySequence.SequenceFormat.NativeText).replace("+", " ")
        hint = Label(keys, 11, theme.FAINT, theme.BOLD)
        hint.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(row(None, hint, margins=(0, 0, 12, 0)))
        self.textChanged.connect(lambda text: hint.setVisible(not text))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down:
            self.stepped_down.emit()
        elif event.key() == Qt.Key.Key_Escape and self.text():
            self.clear()
        else:
            super().keyPressEvent(event)


class TopBar(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setFixedHeight(55)
        self._state = state
        self.search = SearchBox()
        self.search.setMaximumWidth(560)
        self.filter = attach_menu(button("Filter", look="quiet", glyph="filter"), self._fill_filters)
        self.filter.setCheckable(True)
        self._clear = icon_button("close", "Clear the filter", state.clear_filter)
        self._stored = button("", lambda: state.settings_wanted.emit("Profiles"), "quiet", glyph="lock")
        self._stored.setAccessibleName("Profiles")
        self._stored.setToolTip("Profiles")
        self._stored.setFont(theme.font(12, theme.MEDIUM))
        self.menu = icon_button("menu", "Menu")
        settings = icon_button("settings", "Settings", lambda: state.settings_wanted.emit(""))

        left = row(Logo(25), Label("MindGraph", 16, weight=theme.BOLD), gap=10)
        if state.profile.name == DEMO_PROFILE:
            own = Profile(DEFAULT_PROFILE, state.profile.home)
            left.addWidget(button("Leave the demo", lambda: state.profile_wanted.emit(own), "quiet"))
        left.addStretch()
        right = row(self.filter, self._clear, None, self._stored, settings, self.menu, gap=2)
        layout = row(left, self.search, right, margins=(20, 0, 12, 0))
        for index, stretch in enumerate((10, 12, 10)):
            layout.setStretch(index, stretch)
        self.setLayout(layout)
        for signal in (state.scene_changed, state.filter_changed, state.reach_changed):
            signal.connect(self._show)
        self._show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show()

    def _show(self) -> None:
        state, chosen = self._state, self._state.filter
        known = count(state.scene.count, "memory") if state.scene.count else "your memories"
        is_roomy = self.width() >= _ROOMY
        self.search.setPlaceholderText(f"Search {known}" + (", or ask a question" if is_roomy else ""))
        words = dotted(
            state.project_name(chosen.project),
            chosen.kind and f"{chosen.kind.capitalize()}s",
            chosen.source and source_name(chosen.source),
        )
        self.filter.setText(" " + caption(words or "Filter", 28))
        self.filter.setChecked(bool(words))
        self.filter.setVisible(state.scene.count > 0 and not state.is_lost)
        self._clear.setVisible(bool(words))
        name = None if state.profile.name == DEFAULT_PROFILE else state.profile.name
        stored = caption(dotted(name, "Stored on this computer" if is_roomy else None))
        self._stored.setText(stored and f" {stored}")

    def _fill_filters(self, menu: QMenu) -> None:
        scene = self._state.scene
        self._add_choices(menu, "project", {project.id: project.name for project in scene.projects})
        self._add_choices(menu, "kind", {kind: f"{kind.capitalize()}s" for kind in scene.kinds})
        self._add_choices(menu, "source", {source: source_name(source) for source in scene.sources})

    def _add_choices(self, menu: QMenu, subject: str, choices: dict[str, str]) -> None:
        def choose(key: str | None) -> Callable[[], None]:
            return lambda: self._state.set_filter(**{subject: key})

        submenu, chosen = menu.addMenu(subject.capitalize()), getattr(self._state.filter, subject)
        add_item(submenu, f"Every {subject}", choose(None), checked=chosen is None)
        submenu.addSeparator()
        for key, name in choices.items():
            add_item(submenu, name, choose(key), checked=key == chosen)

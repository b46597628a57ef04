"""Projects and sources, with what can be done to each."""

from pathlib import PurePath

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QMenu

from mindgraph_desktop.edits import Edits
from mindgraph_desktop.importing import Importing
from mindgraph_desktop.look import theme
from mindgraph_desktop.look.rows import Row, RowList
from mindgraph_desktop.look.widgets import add_item, attach_menu, button, column, row, rule
from mindgraph_desktop.runner import Json
from mindgraph_desktop.state import State
from mindgraph_desktop.views import browser
from mindgraph_desktop.wording import count, dotted, folder_state, short_day, source_name


class Sidebar(QFrame):
    def __init__(self, state: State, edits: Edits, importing: Importing) -> None:
        super().__init__()
        self.setObjectName("panel")
        self._state, self._edits, self._importing = state, edits, importing
        self.list = RowList("Projects and sources")
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._offer)
        self.list.chosen.connect(self._choose)
        add = attach_menu(button("Add a source"), self._fill_sources)
        self.setLayout(
            column(self.list, rule(), row(add, margins=(12, 14, 12, 14)), gap=0, margins=(0, 6, 0, 0))
        )
        for signal in (state.scene_changed, state.status_changed, state.focus_changed, state.filter_changed):
            signal.connect(self._show)

    def _show(self) -> None:
        state = self._state
        if not state.status:
            return
        marked = state.focus if state.filter.project is None else state.filter.project
        projects = [
            Row(
                ("project", p.id),
                p.name,
                state.restricted.get(p.id, "").capitalize(),
                f"{p.count:,}",
                colour=p.colour,
                is_marked=p.id == marked,
            )
            for p in state.scene.projects
        ]
        sources = [self._source(source) for source in state.status["sources"]]
        folders = [_folder(folder) for folder in state.status["watching"]["folders"]]
        rows: list[Row] = []
        for title, members in (("Projects", projects), ("Sources", sources), ("Watching", folders)):
            if members:
                rows += [Row(None, title, trailing=str(len(members))), *members]
        self.list.set_rows(rows)

    def _source(self, source: Json) -> Row:
        return Row(
            ("source", source["source"]),
            source_name(source["source"]),
            dotted(count(source["conversations"], "chat"), f"latest {short_day(source['last_at'])}"),
            glyph="check",
            colour=theme.GOOD,
            is_marked=source["source"] == self._state.filter.source,
        )

    def _choose(self, key: tuple[str, str]) -> None:
        state, (subject, name) = self._state, key
        if subject == "project":
            state.project_wanted.emit(name)
        elif subject == "source":
            state.set_filter(source=None if state.filter.source == name else name)
        else:
            state.settings_wanted.emit("Sources")

    def _offer(self, where: QPoint) -> None:
        key = self.list.key_at(self.list.indexAt(where))
        if key is None or key[0] == "folder":
            return
        state, edits, (subject, chosen) = self._state, self._edits, key
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        add_item(menu, f"Show only this {subject}", lambda: state.set_filter(**{subject: chosen}))
        if subject == "source":
            add_item(
                menu, "Remove…", lambda: edits.remove(f"everything from {source_name(chosen)}", source=chosen)
            )
        elif chosen and (name := state.project_name(chosen)):
            add_item(menu, "Rename…", lambda: edits.rename_project(name))
            add_item(menu, "Who may see it…", lambda: edits.restrict("project", name))
            if sum(bool(project.id) for project in state.scene.projects) > 1:
                add_item(menu, "Merge into another…", lambda: edits.merge_project(name))
            menu.addSeparator()
            add_item(menu, "Purge…", lambda: edits.purge(name, project=name))
        menu.popup(self.list.viewport().mapToGlobal(where))

    def _fill_sources(self, menu: QMenu) -> None:
        add_item(menu, "Import files…", self._importing.choose_files)
        add_item(menu, "Import a folder…", self._importing.choose_folder)
        add_item(menu, "Watch a tool or folder…", lambda: self._state.settings_wanted.emit("Sources"))
        add_item(menu, "Capture from a browser…", lambda: self._state.settings_wanted.emit(browser.SECTION))


def _folder(folder: Json) -> Row:
    is_troubled = folder["state"] == "missing" or folder["problems"]
    glyph, colour = {"paused": ("pause", theme.FAINT), "reading": ("busy", theme.LINK)}.get(
        folder["state"], ("warning", theme.BAD) if is_troubled else ("folder", theme.FAINT)
    )
    name = str(PurePath(*PurePath(folder["path"]).parts[-2:]))
    return Row(("folder", folder["path"]), name, folder_state(folder), "", glyph, colour, colour)

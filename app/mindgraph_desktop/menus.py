"""Menus and their shortcuts. macOS has them in its own bar, and other systems behind a button."""

import sys
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from mindgraph_desktop.exporting import export_everything
from mindgraph_desktop.keys.backups import back_up, restore
from mindgraph_desktop.look.widgets import Act
from mindgraph_desktop.pages.brain import BrainPage
from mindgraph_desktop.state import State
from mindgraph_desktop.views.top_bar import SEARCH_KEYS
from mindgraph_desktop.workspace import Workspace

Item = tuple[str, str, Act] | None  # its name, its keys apart by spaces, what it does; None is a line

_RESTORE, _DEMO, _SETTINGS, _QUIT = "Restore a backup…", "Open the demo", "Settings…", "Quit"


def install_menus(window: QMainWindow, workspace: Workspace, state: State) -> None:
    importing, edits, brain = workspace.importing, workspace.edits, workspace.brain
    menus: dict[str, list[Item]] = {
        "File": [
            ("New memory…", "Ctrl+N", edits.remember),
            ("Import files…", "Ctrl+O", importing.choose_files),
            ("Import a folder…", "Ctrl+Shift+O", importing.choose_folder),
            *(
                [("Save the view as PNG…", "Ctrl+S", partial(_save_picture, workspace, brain))]
                if brain
                else []
            ),
            ("Export everything…", "", partial(export_everything, window, state.runner, workspace.notices)),
            None,
            ("Back up…", "", partial(back_up, window, state)),
            (_RESTORE, "", partial(restore, window, state)),
            None,
            (_DEMO, "", importing.open_demo),
            (_SETTINGS, "Ctrl+,", lambda: state.settings_wanted.emit("")),
            None,
            (_QUIT, "Ctrl+Q Ctrl+W", window.close),
        ],
        "Edit": [
            ("Undo", "Ctrl+Z", edits.undo),
            ("Redo", "Ctrl+Shift+Z Ctrl+Y", edits.redo),
            None,
            ("Search", f"{SEARCH_KEYS} Ctrl+F", workspace.start_search),
            ("Clear the filter", "", state.clear_filter),
            ("Edit this memory…", "F2", lambda: edits.edit(state.record) if state.record else None),
        ],
        "View": [
            *(
                (page.title, f"Ctrl+{number}", partial(workspace.open_page, page))
                for number, page in enumerate(workspace.pages, 1)
            ),
            None,
            ("Play through time", "Ctrl+P", workspace.timeline.toggle_play),
            ("Back to today", "Ctrl+T", lambda: state.set_moment(None)),
        ],
    }
    if brain:
        menus["Fly"] = [
            ("Whole brain", "Ctrl+0", brain.view.reset_view),
            ("Back", "Alt+Left", brain.view.go_back),
            ("Forward", "Alt+Right", brain.view.go_forward),
            None,
        ]
    bar = window.menuBar() if sys.platform == "darwin" else QMenu(window)
    for title, items in menus.items():
        menu = bar.addMenu(title)
        for item in items:
            if item:
                _add(window, menu, *item)
            else:
                menu.addSeparator()
    if brain:
        only = _add(
            window,
            menu,
            "Only the neighbourhood",
            "Ctrl+L",
            lambda: brain.view.set_neighbourhood_only(only.isChecked()),
        )
        only.setCheckable(True)
    state.reach_changed.connect(partial(_follow_reach, window, state))
    if isinstance(bar, QMenu):
        workspace.top_bar.menu.setMenu(bar)
    else:
        workspace.top_bar.menu.hide()


def _add(window: QMainWindow, menu: QMenu, name: str, keys: str, act: Act) -> QAction:
    action = menu.addAction(name)
    action.setShortcuts([QKeySequence(one) for one in keys.split()])
    action.triggered.connect(lambda: act())
    window.addAction(action)  # or its keys would work only while the menu is open
    return action


def _follow_reach(window: QMainWindow, state: State) -> None:
    for action in window.actions():
        action.setEnabled(not state.is_lost or action.text() in (_RESTORE, _DEMO, _SETTINGS, _QUIT))


def _save_picture(workspace: Workspace, brain: BrainPage) -> None:
    workspace.open_page(brain)
    brain.save_picture()

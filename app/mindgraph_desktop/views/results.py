"""Search as you type. The results take the sidebar's place, which leaves the lit brain in view."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame

from mindgraph_desktop.look import theme
from mindgraph_desktop.look.rows import Row, RowList
from mindgraph_desktop.look.text import Label, ProblemLabel
from mindgraph_desktop.look.widgets import column
from mindgraph_desktop.runner import Json, Lane, call
from mindgraph_desktop.state import State
from mindgraph_desktop.views.top_bar import SearchBox
from mindgraph_desktop.wording import GENERAL, day, dotted, sentence, short_day, source_name

_TYPING_PAUSE = 110  # milliseconds
_MOST_HITS = 24


class Results(QFrame):
    hits_changed = Signal(object)  # memory ids, or None when the search has ended

    def __init__(self, state: State, box: SearchBox) -> None:
        super().__init__()
        self.setObjectName("panel")
        self._state, self._box = state, box
        self._found: list[Json] = []
        self._is_submitted = False
        self.list = RowList("Search results", lines=3)
        self._note, self._problem = Label("", 12, theme.SOFT, lines=5), ProblemLabel()
        words = column(self._note, self._problem, margins=(22, 8, 22, 8))
        layout = column(self.list, words, gap=0, margins=(0, 6, 0, 6), grow=self.list)
        layout.addStretch()
        self.setLayout(layout)
        self._show()
        self._lane = Lane(state.runner, self._take, self._fail)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE)
        self._pause.timeout.connect(self._ask)
        box.textChanged.connect(self._typed)
        box.returnPressed.connect(self._submit)
        box.stepped_down.connect(self.list.step_in)
        for signal in (state.filter_changed, state.moment_changed, state.scene_changed):
            signal.connect(self._pause.start)
        state.selection_changed.connect(self._show)
        self.list.chosen.connect(self._open)
        self.list.moved_to.connect(self._preview)

    def _typed(self, text: str) -> None:
        self._is_submitted = False
        if text.strip():
            self._pause.start()
            if not self._found:
                self._tell("Searching…")
        else:
            self._lane.cancel()
            self._found = []
            self._show()
            self.hits_changed.emit(None)

    def _submit(self) -> None:
        self._is_submitted = True
        self._ask()

    def _ask(self) -> None:
        self._pause.stop()
        state, query = self._state, self._box.text().strip()
        if query:
            chosen = state.filter
            self._lane.ask(
                call(
                    "recall",
                    query=query,
                    limit=_MOST_HITS,
                    as_of=state.as_of,
                    only_project=state.filtered_project,
                    no_project=state.only_general,
                    kind=chosen.kind,
                    source=chosen.source,
                    rerank=self._is_submitted,
                )
            )

    def _take(self, reply: Json) -> None:
        self._found = reply["results"]
        notes = [sentence(warning) for warning in reply.get("warnings", ())]
        if self._state.moment is not None:
            notes.append(f"Searched as of {day(self._state.moment)}.")
        advice = "Try other words, or clear the filter." if self._state.is_narrowed else "Try other words."
        self._tell(" ".join(notes if self._found else [f"Nothing found. {advice}", *notes]))
        self._show()
        self.hits_changed.emit([hit["id"] for hit in self._found if hit["type"] == "memory"])

    def _fail(self, problem: str) -> None:
        self._tell("")
        self._problem.report(problem)

    def _tell(self, note: str) -> None:
        self._problem.report()
        self._note.setText(note)
        self._note.setVisible(bool(note))

    def _show(self) -> None:
        rows: list[Row] = []
        for title, wanted, as_row in (
            ("Memories", "memory", self._memory),
            ("In chats", "message", _message),
        ):
            if found := [as_row(hit) for hit in self._found if hit["type"] == wanted]:
                rows += [Row(None, title, trailing=str(len(found))), *found]
        self.list.set_rows(rows or [Row(None, "Results")])
        self.list.setMaximumHeight(self.maximumHeight() if rows else 44)

    def _memory(self, hit: Json) -> Row:
        return Row(
            ("memory", hit["id"]),
            hit["text"],
            dotted(hit["project"] or GENERAL, short_day(hit["valid_from"])),
            colour=self._state.scene.colour_of(hit["project"]),
            is_marked=hit["id"] == self._state.selected,
        )

    def _preview(self, key: tuple[str, ...]) -> None:
        if key[0] == "memory":
            self._state.select(key[1])

    def _open(self, key: tuple[str, ...]) -> None:
        if key[0] == "memory":
            self._state.visit(key[1])
        else:
            self._state.reading_wanted.emit(key[2], key[1])


def _message(hit: Json) -> Row:
    where = hit["title"] or source_name(hit["source"])
    return Row(
        ("message", hit["id"], hit["conversation"]),
        hit["text"][slice(*hit["passage"])],
        dotted("Outdated" if hit.get("outdated") else None, short_day(hit["at"]), where),
        glyph="chat",
        colour=theme.FAINT,
        is_faded=bool(hit.get("outdated")),
    )

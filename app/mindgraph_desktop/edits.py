"""What the person can change, with the question asked before and the notice shown after."""

from textwrap import shorten

from PySide6.QtWidgets import QComboBox, QWidget

from mindgraph_desktop.look.dialogs import Options, Prompt, choice_field, line_field, text_field
from mindgraph_desktop.look.widgets import Act
from mindgraph_desktop.runner import Failed, Json, Then, Work, call
from mindgraph_desktop.state import State
from mindgraph_desktop.views.notices import Notice, Notices
from mindgraph_desktop.views.purge_preview import erases_anything, purge_preview, purged_amounts
from mindgraph_desktop.wording import GENERAL, amounts, file_names

_NOTICE_SECONDS = 8
_MOST_QUOTED, _LONGEST_QUOTE = 2, 120
_VISIBILITIES = {
    "shared": "Every agent that you have connected.",
    "walled": "Only agents that work in its project's folders.",
    "private": "No agent at all.",
}


class Edits:
    def __init__(self, window: QWidget, state: State, notices: Notices) -> None:
        self._window, self._state, self._runner, self._notices = window, state, state.runner, notices

    def apply(
        self,
        work: Work,
        outcome: str,
        failed: Failed | None = None,
        *,
        then: Act | None = None,
        is_reversal: bool = False,
    ) -> None:
        """One step, which the notice offers to take back. For an undo, that takes a redo."""

        def done(_: object) -> None:
            if then:
                then()
            self._tell(outcome, ("Undo", self.redo if is_reversal else self.undo))

        self._runner.write(work, done, failed)

    def undo(self) -> None:
        self._runner.write(
            call("undo"), lambda reply: self._tell("Undone", ("Redo", self.redo), _affected(reply))
        )

    def redo(self) -> None:
        self._runner.write(
            call("redo"), lambda reply: self._tell("Redone", ("Undo", self.undo), _affected(reply))
        )

    def remember(self) -> None:
        text = text_field("Something true about you or your work")
        project = self._project_field(self._state.project_name(self._state.focus))

        def kept(memory: Json) -> None:
            self._undoable("Remembered")(memory)
            self._state.select(memory["id"])

        explanation = "Your agents can recall it at once."
        Prompt(self._window, "New memory", explanation, "Remember", text, project).ask(
            self._runner,
            lambda: call("remember", text=text.toPlainText(), project=_project(project.currentText())),
            kept,
        )

    def edit(self, memory: Json) -> None:
        text = text_field("The memory's text", memory["text"])
        explanation = "Agents get your wording from now on. The chat it came from stays as it was."
        Prompt(self._window, "Edit memory", explanation, "Save", text).ask(
            self._runner,
            lambda: call("edit", id=memory["id"], text=text.toPlainText()),
            self._undoable("Edited"),
        )

    def move(self, subject: str, record: Json) -> None:
        project = self._project_field(record["project"])
        explanation = "Choose a project, or type the name of a new one."
        Prompt(self._window, f"Move this {subject}", explanation, "Move", project).ask(
            self._runner,
            lambda: call("move", id=record["id"], project=_project(project.currentText())),
            self._undoable("Moved"),
        )

    def edit_directive(self, directive: Json) -> None:
        text = text_field("The directive", directive["text"])
        Prompt(self._window, "Edit directive", "Your wording stays as more lessons come.", "Save", text).ask(
            self._runner,
            lambda: call("edit_directive", id=directive["id"], text=text.toPlainText()),
            self._undoable("Edited"),
        )

    def restrict(self, subject: str, target: str, parent: QWidget | None = None) -> None:
        """`target` is a project's name, or an id."""

        def ask(standing: Json) -> None:
            level = Options(_VISIBILITIES, standing["visibility"])
            Prompt(
                parent or self._window,
                f"Who may see this {subject}?",
                "You always can. Choose which agents may too.",
                "Save",
                level,
            ).ask(self._runner, lambda: call("visibility", target=target, level=level.chosen), tell)

        def tell(standing: Json) -> None:
            self._tell(f"It is {standing['visibility']} now", ("Undo", self.undo), standing["note"] or "")

        self._runner.run(call("visibility", target=target), ask)

    def rename_project(self, project: str) -> None:
        name = line_field("The project's name", project)
        Prompt(self._window, "Rename project", "Agents can go on using the old name.", "Rename", name).ask(
            self._runner,
            lambda: call("rename_project", project=project, name=name.text()),
            self._undoable("Renamed"),
        )

    def merge_project(self, project: str) -> None:
        others = [other.name for other in self._state.scene.projects if other.id and other.name != project]
        keep = choice_field("The project that stays", others)
        explanation = "Its chats and memories join the project that you choose."
        Prompt(self._window, f"Merge {project}", explanation, "Merge", keep).ask(
            self._runner,
            lambda: call("merge_projects", drop=project, keep=keep.currentText()),
            self._undoable("Merged"),
        )

    def remove(self, name: str, parent: QWidget | None = None, **what: str) -> None:
        """`what` is a conversation, source or import_id."""

        def confirm(counts: Json) -> None:
            explanation = (
                f"This erases {amounts(counts)} from MindGraph and cannot be undone. "
                "Your own files stay, and importing them again brings it all back."
            )
            Prompt(parent or self._window, f"Remove {name}?", explanation, "Remove", danger=True).ask(
                self._runner,
                lambda: call("remove", **what),
                lambda gone: self._tell(f"Removed {amounts(gone)}"),
            )

        self._runner.run(call("remove", preview=True, **what), confirm)

    def purge(self, name: str, **what: str) -> None:
        """`what` is an id or a project."""

        def confirm(preview: Json) -> None:
            explanation = (
                f"This erases {purged_amounts(preview)} for good. It cannot be undone, and no import "
                "brings it back. Your own files, exports and backups stay as they are."
            )
            Prompt(
                self._window, f"Purge {name}?", explanation, "Purge", purge_preview(preview), danger=True
            ).ask(self._runner, lambda: call("purge", **what), tell)

        def tell(gone: Json) -> None:
            self._tell(f"Purged {purged_amounts(gone)}")

        self._runner.run(call("purge", preview=True, **what), confirm)

    def agree_to_purges(self, file: str, key: str, parent: QWidget | None = None) -> None:
        """Those of an imported file, which wait under `key`."""

        def confirm(preview: Json) -> None:
            erased = purged_amounts(preview) if erases_anything(preview) else "nothing"
            explanation = (
                f"They erase {erased} here, bar what they name from later imports, and go on to any "
                "computer that you sync with. This cannot be undone: agree only if the file is your own."
            )
            title = f"Carry out the purges in {file_names([file])}?"
            Prompt(
                parent or self._window, title, explanation, "Purge", purge_preview(preview), danger=True
            ).ask(self._runner, lambda: call("purge", id=key), tell)

        def tell(gone: Json) -> None:
            self._notices.dismiss(key)
            self._tell(f"Purged {purged_amounts(gone)}")

        self._runner.run(call("purge", id=key, preview=True), confirm)

    def _project_field(self, current: str | None) -> QComboBox:
        names = [GENERAL, *(project.name for project in self._state.scene.projects if project.id)]
        return choice_field("Project", names, current or GENERAL, editable=True)

    def _undoable(self, outcome: str) -> Then:
        return lambda _: self._tell(outcome, ("Undo", self.undo))

    def _tell(self, outcome: str, action: tuple[str, Act] | None = None, detail: str = "") -> None:
        self._notices.show("edit", Notice("good", outcome, detail, action, seconds=_NOTICE_SECONDS))
        self._state.refresh()


def _affected(reply: Json) -> str:
    """Undo reaches back to changes that the person may not have in mind, such as a replacement."""
    texts = [memory["text"] for memory in reply["memories"]]
    if len(texts) > _MOST_QUOTED:
        return ""
    return "\n".join(f"“{shorten(text, _LONGEST_QUOTE, placeholder='…')}”" for text in texts)


def _project(chosen: str) -> str:
    return "" if chosen.strip() == GENERAL else chosen

"""Folders and projects that are never read."""

from functools import partial

from mindgraph_desktop.look.dialogs import Prompt, choice_field, choose_folder
from mindgraph_desktop.look.entries import entries, entry
from mindgraph_desktop.look.text import heading
from mindgraph_desktop.look.widgets import Part, button, row
from mindgraph_desktop.pages.page import introduction, nothing_here
from mindgraph_desktop.pages.sheet import Sheet
from mindgraph_desktop.runner import Json, Work, call


class Exclusions(Sheet):
    title = "Exclusions"

    def question(self) -> Work:
        return lambda client: client.call("watched") | client.call("entities", only_muted=True)

    def parts(self, answer: Json) -> list[Part]:
        parts: list[Part] = [
            introduction(
                "Exclusions", "These are kept out of every import from now on. What is stored already stays."
            ),
            row(
                button("Exclude a folder…", self._choose_folder),
                button("Exclude a project…", self._choose_project),
                None,
            ),
        ]
        for subject, title in (("path", "Folders"), ("project", "Projects")):
            lines = [
                entry(
                    name,
                    "",
                    button("Allow", partial(self.write, call("exclude", excluded=False, **{subject: name}))),
                )
                for name in answer[f"excluded_{subject}s"]
            ]
            if lines:
                parts += [10, heading(title), entries(*lines)]
        muted = [
            entry(
                topic["name"],
                "",
                button("Unmute", partial(self.write, call("mute_topic", name=topic["name"], muted=False))),
            )
            for topic in answer["entities"]
        ]
        if muted:
            parts += [10, heading("Muted topics"), entries(*muted)]
        elif not (answer["excluded_paths"] or answer["excluded_projects"]):
            parts.append(
                nothing_here("Nothing is excluded", "Topics that you mute are listed here too.", "filter")
            )
        return parts

    def _choose_folder(self) -> None:
        choose_folder(self.window(), "Exclude a folder", lambda path: self.write(call("exclude", path=path)))

    def _choose_project(self) -> None:
        name = choice_field("Project", [p.name for p in self.state.scene.projects if p.id], editable=True)
        Prompt(self.window(), "Exclude a project", "Its new chats will not be read.", "Exclude", name).ask(
            self.state.runner, lambda: call("exclude", project=name.currentText())
        )

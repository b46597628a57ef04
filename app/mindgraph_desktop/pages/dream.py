"""The last dream: what was merged, linked and put away."""

from mindgraph.client import Client
from mindgraph.model.errors import NotFoundError
from mindgraph_desktop.look import theme
from mindgraph_desktop.look.entries import entries, entry
from mindgraph_desktop.look.text import Label, heading
from mindgraph_desktop.look.widgets import Part, Pill, button, card, row
from mindgraph_desktop.pages.page import introduction, nothing_here
from mindgraph_desktop.pages.sheet import Sheet
from mindgraph_desktop.runner import Json, Work, call
from mindgraph_desktop.wording import day_and_time, dotted

_KINDS = {"merged": "Merged", "linked": "Linked", "unlinked": "Unlinked", "archived": "Archived"}
_MOST_LISTED = 8
_EXPLANATION = "MindGraph merges repeats, mends links and archives what has faded. Nothing is deleted."


class DreamPage(Sheet):
    title = "Dream"
    follows_filter = False

    def question(self) -> Work:
        def last(client: Client) -> Json:
            try:
                return dict(client.call("last_dream", limit=_MOST_LISTED))
            except NotFoundError:
                return {}

        return last

    def parts(self, answer: Json) -> list[Part]:
        start = button("Dream now", lambda: self.work_at(start, "Dreaming…", call("dream")))
        parts: list[Part] = [introduction("The last dream", _EXPLANATION, start)]
        if not answer:
            return [*parts, nothing_here("No dream yet", "Its report will appear here.")]
        when = Label(
            dotted(day_and_time(answer["at"]), "by itself" if answer["automatic"] else "at your request"),
            colour=theme.SOFT,
        )
        undo: list[Part] = (
            [button("Undo this dream", lambda: self.write(call("undo_dream")), "link")]
            if answer["changes"]
            else []
        )
        parts += [
            row(when, *([Pill("Undone", theme.REPLACED)] if answer["undone"] else undo), grow=when),
            row(
                *(
                    card(
                        Label(f"{answer[kind]:,}", 22, weight=theme.BOLD), Label(name, 12, theme.FAINT), gap=0
                    )
                    for kind, name in _KINDS.items()
                )
            ),
        ]
        for kind, name in _KINDS.items():
            changes = [
                [one["text"] for one in c["memories"]] for c in answer["changes"] if c["change"] == kind
            ]
            if lines := [entry(texts[0], dotted(*texts[1:])) for texts in changes if texts]:
                some = f"{len(lines)} of {answer[kind]:,}" if len(lines) < answer[kind] else ""
                parts += [10, row(heading(name), None, Label(some, 12, theme.FAINT)), entries(*lines)]
        return parts

"""The models that read and search."""

from functools import partial

from mindgraph_desktop.look import theme
from mindgraph_desktop.look.text import heading
from mindgraph_desktop.look.widgets import Part, Pill, button
from mindgraph_desktop.pages.page import introduction
from mindgraph_desktop.pages.sheet import Sheet
from mindgraph_desktop.runner import Json, Work, call
from mindgraph_desktop.views.tools import entries, entry

_EMBEDDERS = {
    "english": "Small and quick.",
    "multilingual": "For chats in other languages. A larger download.",
}


class Models(Sheet):
    title = "Models"

    def question(self) -> Work:
        return call("embedder")

    def parts(self, answer: Json) -> list[Part]:
        lines = [
            entry(
                name.capitalize(),
                _EMBEDDERS.get(name, ""),
                *([Pill("Suits your chats", theme.LINK)] if name == answer["suggested"] else []),
                Pill("In use", theme.GOOD)
                if name == answer["embedder"]
                else button("Use", partial(self._use, name)),
            )
            for name in answer["choices"]
        ]
        return [
            introduction(
                "Models", "They run on this computer. After a change, search catches up in the background."
            ),
            heading("Search language"),
            entries(*lines),
        ]

    def _use(self, name: str) -> None:
        self.write(call("embedder", use=name), in_order=False)

"""The models that search, and the optional local LLM."""

from PySide6.QtWidgets import QLayout

from mindgraph_desktop.look import theme
from mindgraph_desktop.look.dialogs import Prompt, line_field
from mindgraph_desktop.look.entries import entries, entry
from mindgraph_desktop.look.text import heading
from mindgraph_desktop.look.widgets import Part, Pill, button
from mindgraph_desktop.pages.page import introduction
from mindgraph_desktop.pages.sheet import Sheet
from mindgraph_desktop.runner import Json, Work, call
from mindgraph_desktop.wording import sentence

_EMBEDDERS = {
    "english": "Small and quick.",
    "multilingual": "For chats in other languages. A larger download.",
}
_USUAL_SERVER = "http://127.0.0.1:11434"


class Models(Sheet):
    title = "Models"

    def question(self) -> Work:
        return lambda client: client.call("embedder") | client.call("local_llm")

    def parts(self, answer: Json) -> list[Part]:
        return [
            introduction(
                self.title, "They run on this computer. After a change, search catches up by itself."
            ),
            heading("Search language"),
            entries(*(self._embedder(name, answer) for name in answer["choices"])),
            10,
            heading("Local LLM"),
            entries(self._llm(answer)),
        ]

    def _embedder(self, name: str, answer: Json) -> QLayout:
        line = name.capitalize(), _EMBEDDERS.get(name, "")
        if name == answer["embedder"]:
            return entry(*line, Pill("In use", theme.GOOD))
        use = button("Use", lambda: self.work_at(use, "Loading…", call("embedder", use=name)))
        return entry(
            *line, *([Pill("Suits your chats", theme.LINK)] if name == answer["suggested"] else []), use
        )

    def _llm(self, answer: Json) -> QLayout:
        llm, problems = answer["llm"], " ".join(map(sentence, answer["warnings"]))
        if llm is None:
            return entry(
                "Off", "Optional. It words new memories more clearly.", button("Set up…", self._set_up)
            )
        off = button("Turn off", lambda: self.write(call("local_llm", off=True)))
        return entry(llm["model"], problems or llm["url"], off, colour=theme.BAD if problems else theme.FAINT)

    def _set_up(self) -> None:
        url, model = (
            line_field("The server's address", _USUAL_SERVER),
            line_field("Model, if the server has several"),
        )
        explanation = (
            "Ollama, LM Studio or another server of that kind. It is first tried on an invented sentence."
        )
        Prompt(self.window(), "Use a local LLM", explanation, "Try and use it", url, model).ask(
            self.state.runner,
            lambda: call("local_llm", url=url.text(), model=model.text()),
            lambda _: self.refresh(),
        )

"""The opt-in local LLM as distilling uses it: it may improve a wording, and can never stop the work."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from mindgraph.distill.extraction import Extract, Turn
from mindgraph.distill.rewriting import reword
from mindgraph.language.local_llm import Api, BadAnswerError, LocalLlm, LocalLlmError
from mindgraph.store import Store

LLM_SETTING = "local_llm"

_FIRST_PAUSE, _LONGEST_PAUSE = 120, 3600  # seconds
_BAD_ANSWERS = 5  # in a row, after which the model counts as failing


@dataclass
class _Health:
    llm: LocalLlm | None
    counts: Counter[str] = field(default_factory=Counter)
    problem: str | None = None
    bad_answers: int = 0
    pause: float = 0
    retry_at: float = 0


class Rewording:
    def __init__(self, store: Store) -> None:
        saved = store.settings.get(LLM_SETTING, None)
        self.use(LocalLlm(**saved | {"api": Api(saved["api"])}) if saved else None)

    def use(self, llm: LocalLlm | None) -> None:
        # Replaced whole, so that a call under way reports to the old one.
        self._health = _Health(llm)

    @property
    def llm(self) -> LocalLlm | None:
        return self._health.llm

    @property
    def is_ready(self) -> bool:
        return self.llm is not None and time.monotonic() >= self._health.retry_at

    def counts(self) -> dict[str, int]:
        """Of statements, since the owner started or the model was set."""
        return {key: self._health.counts[key] for key in ("reworded", "unchanged", "refused", "missed")}

    def problems(self) -> list[str]:
        problem = self._health.problem
        return [f"memories keep their built-in wording, since {problem}"] if problem else []

    def improve(self, turn: Turn, extracts: Sequence[Extract]) -> list[str]:
        """The text to keep for each extract."""
        health, drafts = self._health, [extract.text for extract in extracts]
        if health.llm is None or not drafts:
            return drafts
        if self.is_ready:
            try:
                health.llm.check_is_local()
                reworded = reword(health.llm, turn, extracts)
            except LocalLlmError as error:
                _note_failure(health, error)
            else:
                health.problem, health.bad_answers, health.pause = None, 0, 0
                health.counts.update(
                    "refused" if new.is_refused else "unchanged" if new.text == draft else "reworded"
                    for draft, new in zip(drafts, reworded, strict=True)
                )
                return [new.text for new in reworded]
        health.counts["missed"] += len(drafts)
        return drafts


def _note_failure(health: _Health, error: LocalLlmError) -> None:
    health.bad_answers += 1
    if not isinstance(error, BadAnswerError) or health.bad_answers >= _BAD_ANSWERS:
        health.problem = str(error)
        health.pause = min(max(2 * health.pause, _FIRST_PAUSE), _LONGEST_PAUSE)
        health.retry_at = time.monotonic() + health.pause

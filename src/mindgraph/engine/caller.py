"""Who is asking, and when."""

from dataclasses import dataclass, field
from datetime import datetime

from mindgraph.model.decisions import Action, Decision
from mindgraph.model.ids import content_id
from mindgraph.model.requests import new_request_id, request_time


@dataclass(frozen=True, slots=True)
class Caller:
    request_id: str = field(default_factory=new_request_id)
    is_agent: bool = False
    folder: str | None = None  # an agent's working directory, from the bridge and never from the model

    @property
    def at(self) -> datetime:
        return request_time(self.request_id)

    @property
    def step(self) -> str:
        """One request is one step to undo."""
        return content_id("step", self.request_id)

    def decision(
        self,
        action: Action,
        target: str,
        other: str | None = None,
        value: str | None = None,
        *,
        is_reversal: bool = False,
    ) -> Decision:
        decision_id = content_id("decision", self.request_id, action, target, other)
        return Decision(decision_id, self.step, self.at, action, target, other, value, is_reversal)

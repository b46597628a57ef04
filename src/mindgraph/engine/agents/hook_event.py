"""One Claude Code event, as the hook passes it on."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator

from mindgraph.engine.caller import Caller
from mindgraph.sources.text import valid_unicode


def _text(value: Any) -> str:
    return valid_unicode(value).replace("\0", "") if isinstance(value, str) else ""


_Text = Annotated[str, BeforeValidator(_text)]


class HookEvent(BaseModel):
    hook_event_name: _Text
    session_id: _Text = ""
    transcript_path: _Text = ""
    cwd: _Text = ""
    source: _Text = ""
    prompt: _Text = ""
    last_assistant_message: _Text = ""
    compact_summary: _Text = ""
    agent_id: _Text = ""
    agent_type: _Text = ""
    agent_transcript_path: _Text = ""
    task_subject: _Text = ""
    teammate_name: _Text = ""
    scripted: bool = False  # a program's prompts are to be captured like a person's

    @property
    def session(self) -> str:
        return self.session_id or self.transcript_path

    def caller(self, request_id: str) -> Caller:
        return Caller(request_id, is_agent=True, folder=self.cwd or None)

"""Takes in one chat from a browser."""

from enum import StrEnum
from typing import Any, Literal

from pydantic import BaseModel, Field

from mindgraph.engine.arguments import Time
from mindgraph.engine.browser.branches import follow_branch
from mindgraph.engine.capture import Capture
from mindgraph.engine.change import Change
from mindgraph.engine.intake import Arrival, take_in
from mindgraph.engine.writer import Writer
from mindgraph.model.conversations import Role
from mindgraph.sources.formats.browser import READERS, is_temporary
from mindgraph.store import Store

Site = Literal["chatgpt", "claude", "gemini"]


class SeenChat(BaseModel):
    site: Site
    chat: str = Field(pattern=r"^[\w-]{1,100}$")  # the id in the page's address
    seen_at: Time
    record: dict[str, Any]


class Outcome(StrEnum):
    STORED = "stored"
    ONE_SIDED = "one-sided"  # stored, without prompts or without replies: pictures, or a change at the site
    UNREADABLE = "unreadable"
    DECLINED = "declined"  # a temporary chat, an excluded project, or capture is paused


def capture_chat(store: Store, writer: Writer, seen: SeenChat) -> Outcome:
    rules = Capture.load(store)
    if rules.paused or is_temporary(seen.record):
        return Outcome.DECLINED
    sighting = READERS[seen.site](seen.chat, seen.record, seen.seen_at)
    if not sighting.chat.messages:
        return Outcome.UNREADABLE
    arrival = Arrival.redacted(sighting.chat)
    if rules.excludes(store, arrival):
        return Outcome.DECLINED
    chat, saved = arrival.conversation, [Arrival.redacted(piece) for piece in sighting.saved]

    def work(change: Change) -> None:
        follow_branch(change, chat, seen.seen_at, has_start=sighting.has_start)
        take_in(change, saved, None)

    writer.write(work)
    has_both = {Role.USER, Role.ASSISTANT} <= {message.role for message in chat.messages}
    return Outcome.STORED if has_both else Outcome.ONE_SIDED

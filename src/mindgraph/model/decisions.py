"""What the person, or an agent for them, decided. Decisions never change: undoing is one more decision."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class Action(StrEnum):
    """Each comment says what `target`, `other` and `value` hold."""

    REPLACE = "replace"  # the old statement, the new one, and the time if not the new one's own
    KEEP_BOTH = "keep-both"  # two statements that neither replace nor repeat each other
    FORGET = "forget"  # a statement, handoff or ledger entry, -, the time if not the decision's own
    OUTDATE = "outdate"  # the same, for a statement
    REVIVE = "revive"  # a statement that is not to lapse or be archived
    EDIT = "edit"  # a statement, -, its new text
    PIN = "pin"  # a statement
    UNPIN = "unpin"  # a statement
    MOVE = "move"  # a statement or conversation, and its project if any
    RENAME = "rename"  # a project, -, its new name
    MERGE = "merge"  # the project that goes, the one that stays
    REWORD = "reword"  # a ledger entry, the entry that its directive quoted, the directive's new text
    RETIRE = "retire"  # a directive, or one of its entries
    # Who may see a statement, a conversation or a project:
    SHARE = "share"
    WALL = "wall"
    HIDE = "hide"
    # A dream's:
    UNITE = "unite"  # a statement, and a later one that says the same
    ARCHIVE = "archive"  # a statement
    LINK = "link"  # two statements that are related
    UNLINK = "unlink"  # two statements whose likeness is too slight to be an edge
    UNDO = "undo"  # a step


DREAM_ACTIONS = (Action.UNITE, Action.ARCHIVE, Action.LINK, Action.UNLINK)


@dataclass(frozen=True, slots=True)
class Decision:
    id: str
    step: str  # decisions of one step are undone together
    at: datetime
    action: Action
    target: str
    other: str | None = None
    value: str | None = None
    is_reversal: bool = False  # made by `undo`, so the next `undo` passes over it and `redo` finds it

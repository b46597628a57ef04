"""Taking a handoff, a ledger entry or a directive out of use."""

from mindgraph.engine.caller import Caller
from mindgraph.engine.change import Change
from mindgraph.engine.lessons.records import shown_lesson
from mindgraph.engine.records import Json
from mindgraph.engine.visibility import sight_of
from mindgraph.engine.writer import Writer
from mindgraph.model.decisions import Action
from mindgraph.store import Store
from mindgraph.store.ledger import Ledger


def retire_lesson(store: Store, writer: Writer, caller: Caller, record_type: str, key: str) -> Json:
    """One step that `undo` takes back."""
    sight = sight_of(store, caller)

    def work(change: Change) -> None:
        shown_lesson(store, record_type, key, caller.at, sight)  # raises if the caller may not see it
        if record_type == "directive":
            # On each entry, so that it holds however they come to be grouped.
            entries = store.table(Ledger).of_pattern(key)
            change.decide([caller.decision(Action.RETIRE, entry.id) for entry in entries])
        else:
            change.decide([caller.decision(Action.FORGET, key)])
        change.lessons_changed = True

    writer.write(work)
    return shown_lesson(store, record_type, key, caller.at, sight)

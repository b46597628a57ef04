"""Choosing the embedder."""

from collections import Counter

from mindgraph.engine.arguments import Name
from mindgraph.engine.caller import Caller
from mindgraph.engine.change import Change
from mindgraph.engine.engine import Engine
from mindgraph.engine.models import EMBEDDER_SETTING
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json
from mindgraph.language.embedder import DEFAULT_EMBEDDER, EMBEDDERS
from mindgraph.language.english import is_english
from mindgraph.model.errors import InvalidInputError

_SAMPLE = 400
_MUCH = 0.25


@operation
def embedder(engine: Engine, caller: Caller, *, use: Name = "") -> Json:
    """The embedder in use, and whether another would suit the history better. `use` changes it."""
    if use and use not in EMBEDDERS:
        raise InvalidInputError(f"no embedder is called {use!r}: choose {' or '.join(EMBEDDERS)}")
    if use and use != engine.models.embedder_name:
        _switch(engine, use)
    languages = Counter(is_english(text[:500]) for text in engine.store.messages.typed_sample(_SAMPLE))
    foreign = languages[False] / max(languages.total(), 1)
    name = engine.models.embedder_name
    return {
        "embedder": name,
        "choices": list(EMBEDDERS),
        "not_english": round(foreign, 2),
        "suggested": "multilingual" if foreign >= _MUCH and name == DEFAULT_EMBEDDER else None,
    }


def _switch(engine: Engine, name: str) -> None:
    # Loaded first, so that a failed download leaves the present vectors as they are.
    model = engine.models.load_embedder(name)

    def work(change: Change) -> None:
        change.store.settings.put(EMBEDDER_SETTING, name)
        change.store.message_vectors.discard_all()
        change.store.statement_vectors.discard_all()
        change.neighbours_changed = change.vectors_discarded = True

    engine.writer.write(work)
    engine.models.embedder.replace(model)
    engine.background.wake()

"""Settles which forms name one entity, and of what kind. A pure function of all forms and their counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from mindgraph.distill.entities import cues
from mindgraph.distill.entities.lexicon import key_of, lexicon
from mindgraph.model.entities import EntityKind, Evidence, Form

# What one conversation that uses a form adds to the proof that its entity exists.
_PROOF = {Evidence.NONE: 0.0, Evidence.FAINT: 0.34, Evidence.LIKELY: 0.5, Evidence.SURE: 1.0}


def join(occasions: Mapping[Form, int]) -> dict[str, tuple[str, EntityKind | None]]:
    """For each key, its entity's key and kind. The kind is None while there is too little proof."""
    by_key: dict[str, dict[Form, int]] = defaultdict(dict)
    for form, count in occasions.items():
        by_key[form.key][form] = count
    roots = _short_names(by_key)
    by_root: dict[str, dict[Form, int]] = defaultdict(dict)
    for key, forms in by_key.items():
        by_root[roots.get(key, key)] |= forms
    kinds = {root: _kind(forms) for root, forms in by_root.items()}
    return {key: (root := roots.get(key, key), kinds[root]) for key in by_key}


def _kind(forms: Mapping[Form, int]) -> EntityKind | None:
    if sum(_PROOF[form.evidence] * count for form, count in forms.items()) < 1:
        return None
    votes: Counter[EntityKind] = Counter()
    for form, count in forms.items():
        if form.kind:
            votes[form.kind] += form.evidence * count
    return max(sorted(votes), key=votes.__getitem__, default=EntityKind.OTHER)


def _short_names(by_key: Mapping[str, Mapping[Form, int]]) -> dict[str, str]:
    """Ana and Dr Silva are Ana Silva, as long as she is the only Ana and the only Silva."""
    kinds = {key: _kind(forms) for key, forms in by_key.items()}
    bearers: dict[str, set[str]] = defaultdict(set)
    firsts = {}
    for key, forms in by_key.items():
        words = max((words for form in forms if len(words := _untitled(form.text)) > 1), default=[])
        is_one_name = len(words) == 2 or not cues.NAME_PARTICLES.isdisjoint(map(str.casefold, words[1:-1]))
        if not is_one_name or kinds[key] not in (EntityKind.PERSON, EntityKind.OTHER):
            continue
        first, last = key_of(words[0]), key_of(words[-1])
        if EntityKind.PERSON in (kinds[key], kinds.get(first)):
            firsts[key] = first
            bearers[first].add(key)
            is_titled = any(_untitled(form.text) != form.text.split() for form in by_key.get(last, ()))
            if is_titled or (kinds.get(last) is EntityKind.PERSON and last not in lexicon().first_names):
                bearers[last].add(key)
    roots = {}
    for key, first in firsts.items():
        is_free = len(bearers[first]) == 1 and kinds.get(first) in (EntityKind.PERSON, EntityKind.OTHER, None)
        # The first name is the root, so that the entity keeps its id when the surname turns up.
        roots[key] = first if is_free else key
    for part, (bearer, *others) in bearers.items():
        if not others and part != firsts[bearer]:
            roots[part] = roots[bearer]
    return roots


def _untitled(name: str) -> list[str]:
    return [word for word in name.split() if word.casefold() not in cues.SURNAME_TITLES]


def names_of(forms: Iterable[Form], kind: EntityKind) -> tuple[str, tuple[str, ...]]:
    """The name to show, and the other spellings."""

    def merit(text: str) -> tuple[int, bool, bool, str]:
        is_proper = not text.islower() and not (text.isupper() and len(text) > 4)
        words = len(text.split()) + len(_untitled(text)) if kind is EntityKind.PERSON else 0
        return -words, is_proper == (kind is EntityKind.WORK), key_of(text) not in keys, text

    forms = list(forms)
    keys = {form.key for form in forms}
    texts = sorted({form.text for form in forms}, key=merit)
    name = (
        texts[0].title() if texts[0].islower() and kind in (EntityKind.PERSON, EntityKind.PLACE) else texts[0]
    )
    others = {text.casefold(): text for text in reversed(texts) if text.casefold() != name.casefold()}
    return name, tuple(sorted(others.values()))

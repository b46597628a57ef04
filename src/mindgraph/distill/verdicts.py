"""From the judge's probabilities to a verdict, and from a verdict to how far it may be acted on."""

import math
from collections.abc import Iterable, Mapping
from enum import IntEnum

from mindgraph.distill.wording import are_identical, differ_in_substance, names_what_it_leaves
from mindgraph.language.asides import is_imagined_or_bygone
from mindgraph.language.english import is_english
from mindgraph.language.judge import DOUBTFUL_REPLACES, SURE_REPLACES, SURE_SAME, Judge
from mindgraph.model.memories import Relation, Standing, Verdict

_TYPED_EDGE = 0.5
BEYOND_DOUBT = 0.85
# A statement seldom changes two things: the judge's second choice is mostly a neighbour of its first.
SURE_OF_ANOTHER = 0.95
_NAMED_OUTRIGHT = 2.0  # in logits


class Certainty(IntEnum):
    NONE = 0
    DOUBTFUL = 1
    SURE = 2


def judge_pairs(judge: Judge, pairs: Iterable[tuple[str, str]], texts: Mapping[str, str]) -> list[Verdict]:
    """A verdict for each (earlier, later). It depends on the two texts alone."""
    verdicts, open_pairs = [], []
    for earlier, later in pairs:
        if are_identical(texts[earlier], texts[later]):
            verdicts.append(Verdict(earlier, later, Relation.SAME, 1.0))
        elif is_english(texts[earlier]) and is_english(texts[later]):
            open_pairs.append((earlier, later))
        else:  # the judge would be guessing
            verdicts.append(Verdict(earlier, later, Relation.UNRELATED, 0.0))
    results = judge.judge([(texts[earlier], texts[later]) for earlier, later in open_pairs])
    for (earlier, later), chances in zip(open_pairs, results, strict=True):
        if names_what_it_leaves(texts[earlier], texts[later]):
            chances[Relation.REPLACES] = _raised(chances[Relation.REPLACES], _NAMED_OUTRIGHT)
        relation = _relation(chances, texts[earlier], texts[later])
        verdicts.append(Verdict(earlier, later, relation, round(chances[relation], 3)))
    return verdicts


def _raised(chance: float, logits: float) -> float:
    weighed = chance * math.exp(logits)
    return weighed / (weighed + 1 - chance)


def _relation(chances: Mapping[Relation, float], earlier: str, later: str) -> Relation:
    if chances[Relation.SAME] >= SURE_SAME and not differ_in_substance(earlier, later):
        return Relation.SAME
    if chances[Relation.REPLACES] >= DOUBTFUL_REPLACES:
        if not is_imagined_or_bygone(later):
            return Relation.REPLACES
        # Such wording all but never replaces anything, so even a sure judge only raises a doubt.
        return Relation.CONTRADICTS if chances[Relation.REPLACES] >= SURE_REPLACES else Relation.UNRELATED
    typed = max((Relation.CONTRADICTS, Relation.EXTENDS, Relation.SUPPORTS), key=chances.__getitem__)
    return typed if chances[typed] >= _TYPED_EDGE else Relation.UNRELATED


def certainty(verdict: Verdict, earlier: Standing, later: Standing) -> Certainty:
    """A general statement and a project's may well both be true, so that takes more."""
    same_scope = earlier.scope == later.scope
    if not same_scope and earlier.scope and later.scope:
        return Certainty.NONE
    match verdict.relation:
        case Relation.SAME if same_scope:
            return Certainty.SURE
        case Relation.REPLACES:
            sure = verdict.confidence >= (SURE_REPLACES if same_scope else BEYOND_DOUBT)
            if sure and earlier.statement.said_at < later.statement.said_at:
                return Certainty.SURE
            return Certainty.DOUBTFUL if same_scope or verdict.confidence >= SURE_REPLACES else Certainty.NONE
        case Relation.CONTRADICTS:
            return Certainty.DOUBTFUL
    return Certainty.NONE

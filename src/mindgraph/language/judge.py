"""What a later statement does to an earlier one."""

from collections.abc import Sequence

from mindgraph.language.backbone import MOST_PIECES, Backbone, in_parallel
from mindgraph.language.hub import DownloadProgress
from mindgraph.language.pieces import Piece, Vocabulary
from mindgraph.language.rivals import naming_the_rival
from mindgraph.model.memories import Relation

# Chosen on people whom training did not see: docs/model-card.md.
SURE_REPLACES = 0.75
DOUBTFUL_REPLACES = 0.5
SURE_SAME = 0.8

RELATIONS = (
    Relation.SAME,
    Relation.REPLACES,
    Relation.CONTRADICTS,
    Relation.EXTENDS,
    Relation.SUPPORTS,
    Relation.UNRELATED,
)  # in the order of the model's output
_STATEMENT_PIECES = (MOST_PIECES - 3) // 2
_STATEMENT_CHARACTERS = 600


def pair_input(vocabulary: Vocabulary, earlier: str, later: str) -> list[list[Piece]]:
    """The later statement comes first, as the premise from which the earlier one may no longer follow."""
    earlier, later = (" ".join(text[:_STATEMENT_CHARACTERS].split()) for text in (earlier, later))
    return [
        vocabulary.pieces(line)[:_STATEMENT_PIECES] for line in (naming_the_rival(earlier, later), earlier)
    ]


class Judge:
    """Thread-safe, and for English only."""

    def __init__(self, backbone: Backbone) -> None:
        self._backbone = backbone

    @classmethod
    def load(cls, progress: DownloadProgress | None = None) -> "Judge":
        """Raises ModelUnavailableError."""
        return cls(Backbone.shared(progress))

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[dict[Relation, float]]:
        """The probability of each relation for each (earlier, later), whatever the other pairs are."""
        return in_parallel(lambda pair: self._judge(*pair), pairs)

    def _judge(self, earlier: str, later: str) -> dict[Relation, float]:
        if earlier.casefold().rstrip(".! ").split() == later.casefold().rstrip(".! ").split():
            return {relation: float(relation is Relation.SAME) for relation in RELATIONS}
        outputs = self._backbone.run(*pair_input(self._backbone.vocabulary, earlier, later))
        return dict(zip(RELATIONS, outputs.relation.tolist(), strict=True))

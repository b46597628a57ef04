"""What a lesson asks for and what it rules out, from its words. Embeddings cannot tell the two apart."""

import re
from dataclasses import dataclass
from functools import lru_cache

from py_rust_stemmers import SnowballStemmer

from mindgraph.distill.wording import words
from mindgraph.search.english import BASE_FORMS, STOP_WORDS

_stem = SnowballStemmer("english").stem_word

_CONTRASTS = (
    "before after|on off|up down|above below|more less|more fewer|enable disable|allow block|include exclude|"
    "add remove|keep remove|keep delete|first last|short long|shorter longer|small large|small big|"
    "increase decrease|raise lower|with without|sync async|public private|upper lower|old new|"
    "staging production|local remote|merge rebase|tab space|single double|pin unpin|show hide|run skip"
)
_OPPOSITES = [tuple(map(_stem, pair.split())) for pair in _CONTRASTS.split("|")]
_ORDERING = {"before", "after", "off", "up", "down", "above", "below", "more"}
_EMPTY_WORDS = (
    "use always please pls make sure need want remember prefer instead rather ever anymore repo repository "
    "project codebase stick go told said every time everything everywhere anything like really it's we're "
    "i'm you're let's"
)
_EMPTY = frozenset(_EMPTY_WORDS.split()) | (STOP_WORDS - _ORDERING)

_CLAUSE_END = re.compile(r"[,;:.!?](?:\s|$)|\s[-–—]+\s|[()\n]|\b(?:but|(?=use\b)(?<=and ))")
_REASON = re.compile(r"\b(?:because|since|otherwise|or else|so that)\b.*")
_RULING_OUT = re.compile(
    r"\b(?:do not|don'?t|never|stop|quit|avoid|no more|no longer|no|not|instead of|rather than|"
    r"(?:should|must)n'?t)\b"
)
_FAVOURING = re.compile(r"\bprefer\b.*?\b(over|to)\b")
# "Never deploy without a backup" and "don't forget the backup" ask for the backup.
_SECOND_NEGATIVE = re.compile(r"\b(?:without|unless|until|forget|skip(?:ping)?|omit)\b")
_CHOSEN = re.compile(r"\b(?:use|using|prefer|with|via) (?:the |an? )?([\w.+#-]*[\w+#])")
_NUMBER = re.compile(r"\b\d+(?:\.\d+)*")
_SEQUENCE = re.compile(r"(.+)\b(before|after)\b(.+)")


@dataclass(frozen=True, slots=True)
class Stance:
    wanted: frozenset[str]
    ruled_out: frozenset[str]
    chosen: frozenset[str]  # what it says to use
    numbers: frozenset[str]
    sequence: tuple[frozenset[str], frozenset[str]] | None  # what is to come first, and what then
    prepositions: frozenset[str]

    @property
    def terms(self) -> frozenset[str]:
        return self.wanted | self.ruled_out


def stems(text: str) -> frozenset[str]:
    kept = (word for word in words(text) if word not in _EMPTY)
    return frozenset(_stem(BASE_FORMS.get(word, word)) for word in kept) - {"use"}


@lru_cache(8192)
def stance(lesson: str) -> Stance:
    text = _REASON.sub("", lesson.casefold().replace("’", "'")) or lesson.casefold()
    asked, refused = [], []
    for clause in _CLAUSE_END.split(text):
        if favouring := _FAVOURING.search(clause):
            clause = f"{clause[: favouring.start(1)]} not {clause[favouring.end() :]}"
        before, *after = _RULING_OUT.split(clause, maxsplit=1)
        asked.append(before)
        if after and _SECOND_NEGATIVE.search(after[0]):
            asked.append(_SECOND_NEGATIVE.sub(" ", after[0]))
        else:
            refused += after
    wanted, sequence = stems(" ".join(asked)), None
    for clause in asked:
        if found := _SEQUENCE.match(clause):
            first, then = stems(found[1]), stems(found[3])
            sequence = (first, then) if found[2] == "before" else (then, first)
    return Stance(
        wanted=wanted,
        ruled_out=stems(" ".join(refused)) - wanted,
        chosen=stems(" ".join(_CHOSEN.findall(" , ".join(asked)))),
        numbers=frozenset(_NUMBER.findall(text)),
        sequence=sequence,
        prepositions=frozenset(words(text)) & {"on", "with", "without"},
    )


def overrules(new: Stance, old: Stance) -> bool:
    """Whether one rules out the very thing that the other asks for."""
    return any(
        a.wanted and a.wanted <= b.terms and not a.wanted.isdisjoint(b.ruled_out)
        for a, b in ((new, old), (old, new))
    )


def are_opposed(a: Stance, b: Stance) -> bool:
    """Whether they may ask for different things, however alike they sound."""
    if not (a.wanted.isdisjoint(b.ruled_out) and b.wanted.isdisjoint(a.ruled_out)):
        return True
    if a.numbers and b.numbers and a.numbers != b.numbers:
        return True
    if a.chosen - b.terms and b.chosen - a.terms:
        return True
    if a.sequence and b.sequence and a.sequence[0] & b.sequence[1] and a.sequence[1] & b.sequence[0]:
        return True
    only_a = (a.terms | a.prepositions) - (b.terms | b.prepositions)
    only_b = (b.terms | b.prepositions) - (a.terms | a.prepositions)
    if any({x, y} & only_a and {x, y} & only_b for x, y in _OPPOSITES):
        return True
    return len(a.terms - b.terms) == len(b.terms - a.terms) == 1  # the same sentence about another thing

"""What a lesson asks for and what it rules out, from its words. Embeddings cannot tell the two apart."""

import re
from dataclasses import dataclass
from functools import lru_cache

from py_rust_stemmers import SnowballStemmer

from mindgraph.distill.wording import words
from mindgraph.search.english import BASE_FORMS, STOP_WORDS

_stemmer = SnowballStemmer("english")


@lru_cache(16_384)
def _stem(word: str) -> str:
    return re.sub(r"([a-z])\1$", r"\1", _stemmer.stem_word(BASE_FORMS.get(word, word)))


_CONTRASTS = (
    "on off|up down|above below|more less|more fewer|enable disable|allow block|include exclude|add remove|"
    "keep remove|short long|shorter longer|small large|small big|increase decrease|raise lower|sync async|"
    "public private|upper lower|old new|staging production|local remote|merge rebase|tab space|"
    "single double|pin unpin|show hide|run skip"
)
_OPPOSITES = [frozenset(map(_stem, pair.split())) for pair in _CONTRASTS.split("|")]
_SYNONYMS = "run execute apply|edit modify change|check verify validate|remove delete|database db|bug error"
_USUAL_TERM = {_stem(w): _stem(group.split()[0]) for group in _SYNONYMS.split("|") for w in group.split()}
_EMPTY_WORDS = (
    "use uses used using always please pls make sure need want remember forgot prefer instead rather ever "
    "anymore repo repository project codebase stick told said every everything everywhere anything like "
    "really first without never don't dont it's we're i'm you're let's"
)
_EMPTY = frozenset(_EMPTY_WORDS.split()) | (STOP_WORDS - {"off", "up", "down", "above", "below", "more"})
_MOST_SUBSTITUTED = 3

_CLAUSE_END = re.compile(r"[,;:.!?](?:\s|$)|\s[-–—]+\s|[()\n]|\b(?:but|(?=use\b)(?<=and ))")
# A reason, or an account of what was not done, asks for nothing.
_NEUTRAL = re.compile(
    r"\b(?:because|since|otherwise|or else|so that|(?:was|were|did|had|does)(?: not|n'?t))\b[^.;:]*"
)
_RULING_OUT = re.compile(
    r"\b(?:do not|don'?t|never|stop|quit|avoid|no more|no longer|no|not|instead of|rather than|"
    r"(?:should|must|ca)n'?t|cannot)\b"
)
_FAVOURING = re.compile(r"\b(?:prefer\b.*?\b(?=over|to)|(?:use|favou?r|choose)\b.*?\b(?=over))(over|to)\b")
# "Never deploy without a backup" and "don't forget the backup" ask for the backup.
_SECOND_NEGATIVE = re.compile(r"\b(?:without|unless|until|forget|skip(?:ping)?|omit)\b")
_ACCOUNT = re.compile(
    r"\s*(?:(?:i|we) )?(?:\w{2,}(?<!e)ed|ran|wrote|forgot|left|went|made|broke|chose|took)\b"
)
_CHOSEN = re.compile(r"\b(?:use|using|prefer|with|via) (?:the |an? )?`?([\w.+#-]*[\w+#])")
_NUMBER = re.compile(r"\b\d+(?:\.\d+)*")
_SEQUENCE = re.compile(r"(.+)\b(before|after)\b(.+)")
_DIRECTION = re.compile(r"(.+)\b(to|into)\b(.+)")


@dataclass(frozen=True, slots=True)
class Stance:
    wanted: frozenset[str]
    ruled_out: frozenset[str]
    terms: frozenset[str]  # of both sides, and of its reasons
    in_order: tuple[str, ...]
    chosen: frozenset[str]  # what it says to use
    numbers: frozenset[str]
    sequence: tuple[frozenset[str], frozenset[str]] | None  # what is to come first, and what then
    switches: frozenset[str]  # small words that can turn it round
    is_account: bool  # it tells what happened, and not what to do


def stems(text: str) -> frozenset[str]:
    return frozenset(_stems_in_order(text))


def _stems_in_order(text: str) -> tuple[str, ...]:
    kept = (_stem(word) for word in words(text) if word not in _EMPTY)
    return tuple(dict.fromkeys(_USUAL_TERM.get(term, term) for term in kept))


@lru_cache(8192)
def stance(lesson: str, *, of_mistake: bool = False) -> Stance:
    text = lesson.casefold().replace("’", "'")
    is_account = bool(_ACCOUNT.match(text))
    asked, refused = _sides(_NEUTRAL.sub("", text))
    if of_mistake and is_account and re.search(r"instead of|rather than", text):
        asked, refused = refused, asked  # "used npm instead of pnpm" asks for pnpm
    wanted, sequence = stems(" ".join(asked)), None
    for clause in asked:
        if (found := _SEQUENCE.match(clause) or _DIRECTION.match(clause)) and (first := stems(found[1])):
            then = stems(found[3])
            sequence = (then, first) if found[2] == "after" else (first, then)
    # "Deployed without a backup" asks for one. "Deploy without a backup" does not.
    goes_without = not is_account and any("without" in clause for clause in asked)
    in_order = _stems_in_order(_RULING_OUT.sub(" ", text))
    return Stance(
        wanted=wanted,
        ruled_out=stems(" ".join(refused)) - wanted,
        terms=frozenset(in_order),
        in_order=in_order,
        chosen=stems(" ".join(_CHOSEN.findall(" , ".join(asked)))),
        numbers=frozenset(_NUMBER.findall(text)),
        sequence=sequence,
        switches=frozenset(words(text)) & ({"on", "without"} if goes_without else {"on"}),
        is_account=is_account,
    )


def _sides(text: str) -> tuple[list[str], list[str]]:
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
    return asked, refused


def overrules(new: Stance, old: Stance) -> bool:
    """Whether one rules out the very thing that the other asks for."""
    return _rules_out(new, old) or _rules_out(old, new)


def _rules_out(a: Stance, b: Stance) -> bool:
    return not a.ruled_out.isdisjoint(b.wanted) and b.wanted <= a.terms


def are_opposed(a: Stance, b: Stance) -> bool:
    """Whether they ask for different things, however alike they sound."""
    only_a, only_b = (
        (a.terms | a.switches) - b.terms - b.switches,
        (b.terms | b.switches) - a.terms - a.switches,
    )
    return bool(
        a.wanted & b.ruled_out
        or b.wanted & a.ruled_out
        or (a.numbers and b.numbers and a.numbers != b.numbers)
        or (a.chosen - b.terms and b.chosen - a.terms)
        or "without" in only_a | only_b
        or _is_out_of_order(a, b)
        or _is_out_of_order(b, a)
        or any(pair & only_a and pair & only_b for pair in _OPPOSITES)
    )


def _is_out_of_order(a: Stance, b: Stance) -> bool:
    if not (a.sequence and b.sequence):
        return False
    return not (a.sequence[1] - a.sequence[0]).isdisjoint(b.sequence[0] - b.sequence[1])


def differ_in_one_part(a: Stance, b: Stance) -> bool:
    """Whether they are one sentence about two things: "store dates in UTC", "store dates in local time"."""
    only_a, only_b = a.terms - b.terms, b.terms - a.terms
    if not (only_a and only_b) or max(len(only_a), len(only_b)) > _MOST_SUBSTITUTED:
        return False
    differing = [place for place, term in enumerate(a.in_order) if term in only_a]
    is_one_stretch = differing[-1] - differing[0] < len(differing)
    before, after = a.in_order[: differing[0]], a.in_order[differing[-1] + 1 :]
    has_same_frame = (
        b.in_order[: len(before)] == before and b.in_order[len(b.in_order) - len(after) :] == after
    )
    return len(only_a) == len(only_b) == 1 or (is_one_stretch and has_same_frame)

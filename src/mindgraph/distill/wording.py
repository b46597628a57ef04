"""What can be told about two statements from their words alone."""

import re
import unicodedata

_WORD = re.compile(r"\w+(?:[.,:'’]\w+)*[+#]*")
_NEGATION = re.compile(r"\b(?:not?|never|none|nor|without|cannot|[a-z]+n['’]t|(?:do|ca|wo|is|does|did)nt)\b")
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_DIGITS = {word: str(n) for n, word in enumerate(_NUMBER_WORDS.split())}
# Any other capitalised word may be a name, also at the start of a sentence.
_OPENERS = frozenset(
    "a an the this that these those my our we it there all every each always never no not "  # noqa: SIM905
    "in on at for from with and but so also yes ok please remember just still user".split()
)
_FEW_WORDS = r"(\S+(?: \S+){0,3}?)"
_LEFT_BEHIND = re.compile(
    rf"\b(?:mov|switch|chang|migrat|rais|lower|upgrad|extend|went)\w* (?:[^.;]*? )?from {_FEW_WORDS} to\b"
    rf"|\b(?:replac|swapp|dropp|ditch)ed {_FEW_WORDS} (?:with|for)\b"
    rf"|\b(?:instead|in place) of {_FEW_WORDS}(?:[,;.]? |[.!]?$)(?:$|(?<=[,;.] )|(?:for|as|on|in|because)\b)",
    re.IGNORECASE,
)


def words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def are_identical(a: str, b: str) -> bool:
    """The same but for case, spacing and closing punctuation."""
    return a.casefold().rstrip(".!。 ").split() == b.casefold().rstrip(".!。 ").split()


def differ_in_substance(a: str, b: str) -> bool:
    """Whether they differ in a number, a name or a negation, and so must never be merged."""
    return (
        _numbers(a) != _numbers(b)
        or bool(_NEGATION.search(a.casefold())) != bool(_NEGATION.search(b.casefold()))
        or any(name not in other.casefold() for one, other in ((a, b), (b, a)) for name in _names(one))
    )


def overlap(a: str, b: str) -> float:
    """The share of the shorter one's words that the other has too."""
    first, second = set(words(a)), set(words(b))
    return len(first & second) / max(min(len(first), len(second)), 1)


def _numbers(text: str) -> set[str]:
    spelled = {_DIGITS[word] for word in words(text) if word in _DIGITS}
    return spelled | set(re.findall(r"\d+(?:[.:]\d+)*", text.replace(",", "")))


def _names(text: str) -> set[str]:
    return {
        re.split("['’]", word[0])[0].casefold()
        for word in _WORD.finditer(text)
        if not word[0].islower()
        and not re.match(r"I\b|\d", word[0])
        and word[0].casefold().split("'")[0] not in _OPENERS
    }


def names_what_it_leaves(earlier: str, later: str) -> bool:
    """Whether `later` says "from X to", "instead of X" or the like, of an X that `earlier` has."""
    known = set(words(earlier))
    left = (
        set(words(found[found.lastindex or 0])) - _OPENERS for found in _LEFT_BEHIND.finditer(later[:600])
    )
    return any(phrase and phrase <= known for phrase in left)

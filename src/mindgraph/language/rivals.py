"""Things that take each other's place, such as databases or cities. A model this small knows few of them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from mindgraph.model.places import asset

_Member = tuple[int, int]  # a group, and a place in it


@cache
def groups() -> list[list[list[str]]]:
    """Groups of things, each with its spellings. One that ends in `?` is an ordinary word too."""
    lines = asset("names/rivals.txt").read_text(encoding="utf-8").splitlines()
    return [[thing.split("=") for thing in line.split(", ")] for line in lines]


def naming_the_rival(earlier: str, later: str) -> str:
    """`later`, with "(not Flask)" after its "FastAPI" if `earlier` has Flask and `later` does not."""
    before, after = dict(_mentions(earlier)), dict(_mentions(later))
    for member, new in after.items():
        for other, old in before.items():
            if other[0] == member[0] and other not in after and member not in before:
                return f"{later[: new.end()]} (not {old[0]}){later[new.end() :]}"
    return later


def _mentions(text: str) -> Iterator[tuple[_Member, re.Match[str]]]:
    pattern, members = _lexicon()
    for found in pattern.finditer(text):
        yield from ((member, found) for member in members.get(found[0].lower(), ()))


@cache
def _lexicon() -> tuple[re.Pattern[str], dict[str, list[_Member]]]:
    members, choices = defaultdict(list), set()
    for number, group in enumerate(groups()):
        for place, spellings in enumerate(group):
            for spelling in spellings:
                name = spelling.removesuffix("?")
                members[name.lower()].append((number, place))
                # Only a capital inside a sentence tells an ordinary word from the name.
                choice = re.escape(name) if name == spelling else rf"(?<=[\w,] )(?-i:{re.escape(name)})"
                choices.add((-len(name), choice))
    longest_first = "|".join(choice for _, choice in sorted(choices))
    return re.compile(rf"(?<![\w./-])(?:{longest_first})(?![\w+#/])", re.IGNORECASE), members

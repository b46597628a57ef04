"""Swaps names for their rivals, so that the judge learns which things take each other's place."""

import re
from random import Random

from corpus import DATA

_GROUPS = [line.split(", ") for line in (DATA / "rivals.txt").read_text(encoding="utf-8").splitlines()]
_GROUP_OF = {name: group for group in _GROUPS for name in group}
_NAME = re.compile(rf"\b({'|'.join(map(re.escape, sorted(_GROUP_OF, key=len, reverse=True)))})\b")


def with_rivals(earlier: str, later: str, random: Random) -> tuple[str, str]:
    """Names that were the same stay the same, and those that differed still differ."""
    swaps: dict[str, str] = {}
    for name in dict.fromkeys(_NAME.findall(f"{earlier} {later}")):
        swaps[name] = random.choice([rival for rival in _GROUP_OF[name] if rival not in swaps.values()])
    return _NAME.sub(lambda name: swaps[name[0]], earlier), _NAME.sub(lambda name: swaps[name[0]], later)

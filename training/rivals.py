"""Swaps names for their rivals, so that the judge learns what follows from any two of them."""

import re
from random import Random

from mindgraph.language.rivals import groups

_GROUPS = [[spellings[0] for spellings in group if not spellings[0].endswith("?")] for group in groups()]
_GROUP_OF = {name: group for group in _GROUPS for name in group}
_NAME = re.compile(rf"\b({'|'.join(map(re.escape, sorted(_GROUP_OF, key=len, reverse=True)))})\b")


def with_rivals(earlier: str, later: str, random: Random) -> tuple[str, str]:
    """Names that were the same stay the same, and those that differed still differ."""
    swaps: dict[str, str] = {}
    for name in dict.fromkeys(_NAME.findall(f"{earlier} {later}")):
        unused = [rival for rival in _GROUP_OF[name] if rival not in swaps.values()]
        swaps[name] = random.choice(unused or [name])
    return _NAME.sub(lambda name: swaps[name[0]], earlier), _NAME.sub(lambda name: swaps[name[0]], later)

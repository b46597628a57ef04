"""The findings in a teammate's report: a few statements that stand alone, picked by their wording.

The gate is of no use here. It knows what people type, and a hook cannot wait for it to load.
"""

import re

from mindgraph.distill.wording import words
from mindgraph.sources.markdown import blocks

_MOST_FINDINGS = 4
_LONGEST = 320
_FEWEST_WORDS = 5
_FEWEST_CHARACTERS = 12  # in a script without spaces
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z])|(?<=[。！？])")
_MARKUP = re.compile(r"\*\*|__(?=\w+ )")
_CHATTER = re.compile(
    r"(?:(?:ok(?:ay)?|perfect|great|excellent|good|done|sure|now|next|first)\b[,.!]?\s*)*"
    r"(?:$|let(?: me|['’]s)\b|i(?:['’]ll| will| am going|['’]m going| can now| now have| have (?:all|enough))"
    r"|here(?:['’]s| is| are)\b|below\b|would you\b|shall i\b|please let me|hope\b|task (?:is )?complete"
    r"|i(?:['’]ve| have)? (?:completed|finished) (?:the|my) \w+[.!]?$)",
    re.IGNORECASE,
)
_EFFORT = re.compile(
    r"i(?:['’]ve| have)? (?:look|search|read|check|examin|review|explor|investigat|analy)", re.I
)
_CONCLUSION = re.compile(
    r"\b(?:caus|because|due to|found|finding|turns out|conclu|recommend|must|should|never|cannot|only|bug|fix"
    r"|fail|broke|leak|miss|instead|requir|risk|so that|which means)",
    re.IGNORECASE,
)
_QUOTED_ID = re.compile(r"\[[0-9a-f]{8,16}\]")  # as MindGraph itself gives memories


def findings(report: str) -> list[str]:
    """In the order written."""
    found: dict[str, int] = {}
    for block in blocks(report):
        if block.verbatim or _QUOTED_ID.search(block.text):
            continue
        for text in _statements(block.text):
            weight = len(_CONCLUSION.findall(text)) + bool(
                _CONCLUSION.search(f"{block.heading} {block.lead_in}")
            )
            is_headed = block.lead_in and not _CHATTER.match(block.lead_in)
            found.setdefault(
                _MARKUP.sub("", f"{block.lead_in} {text}") if is_headed else text, min(weight, 3)
            )
    best = sorted(found, key=lambda text: -found[text])[:_MOST_FINDINGS]
    return [text for text in found if text in best]


def _statements(paragraph: str) -> list[str]:
    """Its sentences without the talk about the work, kept together as far as they fit."""
    groups = [""]
    for sentence in _SENTENCE_END.split(" ".join(_MARKUP.sub("", paragraph).split())):
        is_effort = _EFFORT.match(sentence) and not _CONCLUSION.search(sentence)
        if is_effort or _CHATTER.match(sentence) or sentence.endswith((":", "?", "？")):
            continue
        if len(groups[-1]) + len(sentence) > _LONGEST:
            groups.append("")
        groups[-1] = f"{groups[-1]} {sentence}".strip()
    return [group for group in groups if _has_substance(group) and len(group) <= 3 * _LONGEST]


def _has_substance(text: str) -> bool:
    return (
        len(words(text)) >= _FEWEST_WORDS or sum(letter >= "\u2e80" for letter in text) >= _FEWEST_CHARACTERS
    )

"""Tells a memory that answers a plain question from one that only has the same words.

"If we ever moved I'd pick Lisbon", "I used to live in Leeds" and "my sister lives in Oslo" all stay
true, and none says where the person lives. The cues are English; other languages are left as ranked.
"""

import re

from mindgraph.language.asides import is_declined, is_imagined_or_bygone, plain

_ASKS_ASIDE = re.compile(
    r"\b(?:did|was|were|used to|ever|would|might|why|before|previous\w*|old|former\w*|original\w*|past"
    r"|consider\w*|ideas?|plans?|wish\w*|dreams?|think\w*|reject\w*|against|ruled?|alternatives?)\b"
)
_ASKS = re.compile(r"\?|^(?:what|which|who|where|when|how|do|does|is|are|am|can)\b")
_YES_OR_NO = re.compile(r"^(?:do|does|is|are|am|can|should|shall|have|has|will)\b")
_PERSON = (
    r"(?:wife|husband|partner|girlfriend|boyfriend|mum|mom|mother|dad|father|parent|sister|brother|son"
    r"|daughter|aunt|uncle|cousin|niece|nephew|grand(?:ma|pa|mother|father)|friend|neighbou?r|colleague"
    r"|co-?worker|teammate|boss|flatmate|roommate)s?\b"
)
_SOMEONE_ELSE = re.compile(rf"^(?:my|our|a) (?:\w+ )?{_PERSON}(?! and i\b)")
_ABOUT_SELF = re.compile(r"\b(?:i|my)\b")
_ABOUT_OTHERS = re.compile(
    rf"\b(?:{_PERSON}|(?:who|whose|family|siblings?|kids?|children|married|anyone|s?he|they|his|her|their)\b)"
)


def is_question(text: str) -> bool:
    return bool(_ASKS.search(plain(text)))


def is_beside_the_point(memory: str, question: str, has_its_words: bool) -> bool:
    """Whether the question asks how things are, and the memory tells of something else."""
    memory, question = plain(memory), plain(question)
    # "We decided against Kafka" is just the answer to "Do we use Kafka?"
    invited = _ASKS_ASIDE.search(question) or (has_its_words and _YES_OR_NO.search(question))
    if (is_imagined_or_bygone(memory) or is_declined(memory)) and not invited:
        return True
    about_self = _ABOUT_SELF.search(question) and not _ABOUT_OTHERS.search(question)
    return bool(about_self and _SOMEONE_ELSE.search(memory))

"""Tells a memory that answers a plain question from one that only has the same words.

"If we ever moved I'd pick Lisbon", "I used to live in Leeds" and "my sister lives in Oslo" all stay
true, and none says where the person lives. The cues are English; other languages are left as ranked.
"""

import re

_IMAGINED = (
    r"\bif (?:i|we)\b.*(?:'d|\bwould|\bcould|\bmight)\b"
    r"|(?:'d|\bwould)\b.*\bif (?:i|we) (?:ever|had|were|could|got)\b"
    r"|\b(?:maybe|perhaps|someday|some day|hypothetically|what if|suppose|i wish|wonder(?:ing)? if"
    r"|(?:i|we) might|tempted to|toying with|thinking (?:about|of)|considering|dream(?:ing)? (?:of|about))\b"
)
_BYGONE = (
    r"\b(?:(?:i|we|it) used to|back (?:when|then|in (?:the day|\d{4}|school|college))|years ago"
    r"|as a (?:kid|child|student)|(?:at|in) (?:my|our) (?:old|previous|last|first|former) \w+"
    r"|originally|formerly|growing up)\b"
    r"|^(?:before|when|while) (?:i|we) (?:was|were|had|first|came|ran|\w+ed)\b"
)
_DECLINED = (
    r"\b(?:decided (?:against|not to)|(?:said|told \w+) no|vetoed|rejected|declined|not worth"
    r"|(?:turned|shot|voted) (?:\w+ )?down|ruled (?:\w+ )?out|passed on"
    r"|(?:dropped|scrapped|shelved) th\w+ idea)\b"
    r"|\b(?:considered|evaluat(?:ed|ing)|thought about|looked (?:at|into)|talked about|debated"
    r"|suggested|proposed|pitched|floated|almost|nearly)\b.*\b(?:but|and decided)\b"
)
_ASIDE = re.compile(f"{_IMAGINED}|{_BYGONE}|{_DECLINED}")
_CHANGED = re.compile(r"\b(?:now|nowadays|these days|switched|instead)\b")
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
    return bool(_ASKS.search(_plain(text)))


def is_beside_the_point(memory: str, question: str, has_its_words: bool) -> bool:
    """Whether the question asks how things are, and the memory tells of something else."""
    memory, question = _plain(memory), _plain(question)
    # "We decided against Kafka" is just the answer to "Do we use Kafka?"
    invited = _ASKS_ASIDE.search(question) or (has_its_words and _YES_OR_NO.search(question))
    if _ASIDE.search(memory) and not _CHANGED.search(memory) and not invited:
        return True
    about_self = _ABOUT_SELF.search(question) and not _ABOUT_OTHERS.search(question)
    return bool(about_self and _SOMEONE_ELSE.search(memory))


def _plain(text: str) -> str:
    return text[:400].lower().replace("’", "'")

"""Finds, by rule, a correction that would make sense in another conversation: "no, use pnpm"."""

import re
from dataclasses import dataclass

from mindgraph.attention.ledger_stance import stance, stems
from mindgraph.distill.extraction.pasted import typed_passages

_READ = 600  # a correction comes first in its message
_MOST_WORDS = 24
_SENTENCES = 3


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE | re.VERBOSE)


_OBJECTION = _pattern(
    r"""(?: (?: no+ | nope | nah | wrong | again | stop | wait | ugh+ | argh+ | actually | seriously
              | come\ on | not\ (?:again|like\ that|that)
              | (?:that|this|it)(?:'?s|\ is)\ (?:wrong|not\ right|incorrect)
              | once\ (?:again|more) | for\ the\ \w+\ time | remember | reminder
              | how\ many\ times(?:\ [\w']+){0,7}? ) \s* (?:[,.:;!?…–—]+|-\s)
          | (?: no+ | nope | nah | ugh+ ) \s+ (?=(?:no|use|don'?t|do\ not|never|always|we|i|please|it'?s)\b)
          | (?: (?:as|like)\ )? i(?:'ve|\ have)?\ (?:already\ |just\ )?
            (?: told\ you | said | asked\ you | keep\ (?:telling\ you|saying) )
            (?:\ (?:before|already|earlier|twice))? (?:\ (?:to|that)\b | \s*[,.:;!–—-]+)? (?=\s)
        ) \s*"""
)
_POLITENESS = _pattern(
    r"""(?:(?:please|pls|just|and|so|ok(?:ay)?|you\ (?:should|must|need\ to|have\ to))\b[,\s]*)*"""
)
# These correct by themselves, if they answer the assistant.
_RULE = _pattern(
    r"""(?: don'?t | do\ not | never | always | avoid | no\ more | (?:stop|quit)\ \w+ing )\b
      | (?:we\ )? use\b .* \b(?: not | instead | rather\ than )\b
      | [\w.+\#-]+ ,\ not\ [\w.+\#-]+ $"""
)
_VERBS = """
    use run write put keep add call name import return prefer make set pass follow stick leave check ask test
    commit push format indent spell answer reply respond quote wrap sort store log raise throw install build
    deploy rebase squash edit update include omit skip mock type prefix cite be give show create read handle
"""
_INSTRUCTION = _pattern(
    rf"""(?: {"|".join(_VERBS.split())} | not | no | only
           | (?:we|i)\ (?:only\ |always\ )?(?:use|prefer|never|don'?t\ use|do\ not\ use)
           | we(?:'re|\ are)\ (?:on|using) )\b
       | [\w.+\#-]+ (?:\ [\w.+\#-]+)? ,?\ (?:not|instead\ of)\ \w
       | .* \b(?: always | never | go(?:es)?\ in | belongs?\ in )\b"""
)
_TRAILER = _pattern(
    r"""(?: [\s,]+ (?: please | pls | thanks | again | here | instead | remember | ok(?:ay)? | from\ now\ on
                     | (?:like|as)\ i\ (?:said|told\ you) | for\ (?:this|that)
                     | (?:in|for|on)\ this\ (?:repo|repository|project|codebase) ) )+ $"""
)
_AFTERTHOUGHT = re.compile(
    r"[,;]\s+(?=(?:it|that|this|they|because|since)\b)|\s+(?=because\b)", re.IGNORECASE
)
# What points at something in the conversation, or at the moment, means nothing in the next one.
_OF_THE_MOMENT = _pattern(
    r"""\b(?: this | that | these | those | it | them | there | other | one | ones | previous | same | above
            | below | earlier | former | latter | yet | now | today | tonight | tomorrow | mine | yours
            | the\ (?:first|second|third|last|next|old|new|original)
            | (?:line|option|step|number)\ \w{1,4} )\b"""
)
_VAGUE = stems(
    "file code change thing stuff way try undo revert continue go ahead keep going leave worry mind bother "
    "know care think understand get see sure problem idea clue thanks thank good fine right wrong okay ok "
    "work make run write add put give show read check ask need quite exactly really sorry version rest "
    "something nothing else back forget question luck worries rush happen happened heard seen tried"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")


@dataclass(frozen=True, slots=True)
class Correction:
    lesson: str
    is_explicit: bool  # it opens with an objection, so it is one whatever came before it


def find_correction(message: str) -> Correction | None:
    passages = typed_passages(message[:_READ].replace("’", "'"))
    if not passages:
        return None
    text, is_explicit = passages[0][1].strip(), False
    while found := _OBJECTION.match(text):
        text, is_explicit = text[found.end() :], True
    for number, sentence in enumerate(_SENTENCE_END.split(text)[:_SENTENCES]):
        if lesson := _lesson(sentence, is_explicit=is_explicit):
            return Correction(lesson, is_explicit)
        if not is_explicit and number == 0 and not re.match(r"(?i)you\b|why (?:did|do|are) you\b", sentence):
            break
    return None


def _lesson(sentence: str, *, is_explicit: bool) -> str | None:
    if sentence.rstrip().endswith("?") or len(sentence.split()) > 2 * _MOST_WORDS:
        return None
    text = " ".join(sentence.split()).rstrip(".!… ")
    text = re.sub(r"(?i)^it'?s (?=\S+,? not )", "", _POLITENESS.sub("", text, count=1))
    text = re.sub(r"(?i)^not to\b", "don't", _TRAILER.sub("", _AFTERTHOUGHT.split(text)[0]))
    if not (_RULE.match(text) or (is_explicit and _INSTRUCTION.match(text))):
        return None
    if len(text.split()) > _MOST_WORDS or _OF_THE_MOMENT.search(text):
        return None
    if not any(term not in _VAGUE and not term.isdigit() for term in stance(text).terms):
        return None
    opens_with_plain_word = re.match(
        rf"(?:{'|'.join(_VERBS.split())}|don|do|never|always|avoid|stop|we|i)\b", text
    )
    return (text[0].upper() + text[1:] if opens_with_plain_word else text) + "."

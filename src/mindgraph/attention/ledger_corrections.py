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
# These say how things are done. The others give a task, unless they go on to say how or when.
_MANNERS = "use prefer follow stick indent spell format quote wrap rebase squash cite prefix be keep write"
_TASKS = """
    run put add call name import return make set pass leave check ask test commit push answer reply respond
    sort store log raise throw install build deploy edit update include omit skip mock give show create read
"""
_INSTRUCTION = _pattern(
    rf"""(?: {"|".join(_MANNERS.split())} | no | only\ use
           | (?:we|i)\ (?:only\ |always\ )?(?:use|prefer|never\ use|don'?t\ use|do\ not\ use)
           | we(?:'re|\ are)\ (?:on|using) )\b
       | (?: {"|".join(_TASKS.split())} )\b .* \b(?: before | after | first | when | whenever | every | each
                                                 | not | instead | rather | with | using | via )\b
       | [\w.+\#-]+ (?:\ [\w.+\#-]+)? ,?\ (?:not|instead\ of)\ \w
       | (?!i\b) .* \b(?: always | never | go(?:es)?\ in | belongs?\ in )\b"""
)
_REWORDINGS = [
    (_pattern(r"^it'?s\ (?=\S+,?\ not\ )"), ""),
    (_pattern(r"^not\ to\b"), "don't"),
    (_pattern(r"^(?:this|the|our)\ (?:project|repo|repository|codebase|team)\ uses\b"), "use"),
    (_pattern(r"^(use\ (?!(?:the|an?)\ )\S+)\ (?:to|for|on)\ (?:\w+\ )?(?:it|that|this|them)$"), r"\1"),
]
_TRAILER = _pattern(
    r"""(?: [\s,]+ (?: please | pls | thanks | again | here | instead | remember | ok(?:ay)? | from\ now\ on
                     | (?:like|as)\ i\ (?:said|told\ you) | for\ (?:this|that)
                     | (?:in|for|on)\ this\ (?:repo|repository|project|codebase) ) )+ $"""
)
_AFTERTHOUGHT = _pattern(
    r"""[,;]\s+(?=(?:it|that|this|they|we|i|you|since|then)\b) | ,?\s+(?=(?:because|and\ then)\b)"""
)
# What points at something in the conversation, or at the moment, means nothing in the next one.
_OF_THE_MOMENT = _pattern(
    r"""\b(?: this | that | these | those | it | them | there | other | one | ones | previous | same | above
            | below | earlier | former | latter | yet | now | today | tonight | tomorrow | mine | yours
            | the\ (?:first|second|third|last|next|old|new|original)
            | (?:line|option|step|number)\ \w{1,4} )\b"""
)
_REMARK = _pattern(
    r"""(?:don'?t|do\ not)\ (?:know|see|think|understand|get|care|have|remember|worry|mind|bother)\b
      | never\ (?:mind|heard|seen|been|had|got|\w{3,}[^e]ed)\b | always\ (?:happy|glad|good|nice|great|an?)\b
      | keep\ (?:going|trying|looking|working)\b
      | no\ (?:problem|idea|clue|thanks?|luck|worries|rush|need|errors?|change|difference|way)\b"""
)
_VAGUE = stems(
    "file code change thing stuff way try undo revert continue ahead keep leave fine right wrong "
    "okay ok work run write add put read check quite exactly sorry version rest something nothing else back"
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
    text = _POLITENESS.sub("", " ".join(sentence.split()).rstrip(".!… "), count=1)
    text = _AFTERTHOUGHT.split(text)[0]
    for pattern, replacement in _REWORDINGS:
        text = pattern.sub(replacement, text)
    if not (_RULE.match(text) or (is_explicit and _INSTRUCTION.match(text))) or _REMARK.match(text):
        return None
    text = _TRAILER.sub("", text)
    if len(text.split()) > _MOST_WORDS or _OF_THE_MOMENT.search(text):
        return None
    if all(term in _VAGUE or term.isdigit() for term in stance(text).terms):
        return None
    is_name = re.match(r"\S+,? (?:not|instead of) ", text) and not text.startswith("do ")  # pnpm, not npm
    return (text if is_name else text[0].upper() + text[1:]) + "."

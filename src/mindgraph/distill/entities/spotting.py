"""Finds the names in one text. The result depends on that text alone."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mindgraph.distill.entities import cues
from mindgraph.distill.entities.lexicon import Known, key_of, lexicon
from mindgraph.language.english import is_english
from mindgraph.model.entities import EntityKind, Evidence, Form

_MOST_FORMS = 24
_LONGEST_NAME = 4  # words
_LONGEST_WORD = 30
_CONTEXT = 60  # characters

# Code, addresses, paths, file names, identifiers and what redaction left.
_NOT_PROSE = re.compile(
    r"`[^`\n]{0,300}`|\[[A-Za-z _:-]{0,40}\]|(?<!\S)(?:\S{0,200}[/\\@_=<>{}]\S*|--?\w\S*|#\w+"
    r"|\S{1,80}\.(?!js\b|io\b)[a-z]{2,5}\b\S*|\w{1,80}\(\S*)(?<![.,;:!?])"
    r"|\b[A-Z]\w{0,40}(?:Error|Exception|Warning)\b|\b[a-z]{2,20}(?<!mac)(?:[A-Z][a-z]{2,20}){1,6}\b"
)
_UNSPACED = re.compile("[\u0e00-\u0eff\u3000-\u9fff\uac00-\ud7af]+")  # Latin names stand in these unparted
_SENTENCE = re.compile(r"(?<!\b[DM]r)(?<!\bMrs)(?<!\bMs)(?<!\bProf)[.!?:;]+(?:\s+|$)|\n")
_WORD = re.compile(r"\w+(?:(?:[.&-]|['’](?![sSdDmMtT]\b|ll\b|re\b|ve\b))\w+)*(?:\+\+|#)?(?:['’]\w+)?")
_CLITIC = re.compile(r"['’](?:s|d|m|t|ll|re|ve)$", re.IGNORECASE)
_VERSION = re.compile(r"(?<=[a-z]{3})v?\d+$")

_Found = tuple[int, Form]  # the word after the name, and the name


def spot(text: str) -> list[Form]:
    prose = _NOT_PROSE.sub("¦", text)
    english = is_english(prose)
    sentences = _SENTENCE.split(_UNSPACED.sub("¦", prose))
    forms = (form for part in sentences for form in _Sentence(part, english=english).forms())
    return sorted(dict.fromkeys(forms), key=lambda form: -form.evidence)[:_MOST_FORMS]


class _Sentence:
    def __init__(self, text: str, *, english: bool) -> None:
        self._text, self._english, self._lexicon = text, english, lexicon()
        found = list(_WORD.finditer(text))
        self._words = [_CLITIC.sub("", word[0]) for word in found]
        self._lower = [word.casefold() for word in self._words]
        self._starts = [word.start() for word in found]
        self._ends = [start + len(word) for start, word in zip(self._starts, self._words, strict=True)]
        self._negated = [word[0].casefold().endswith(("n't", "n’t")) for word in found]
        # In a heading or a shout, capitals mean nothing.
        plain = [
            w for w, low in zip(self._words[1:], self._lower[1:], strict=True) if low in self._lexicon.words
        ]
        self._capitals_tell = len(plain) < 3 or sum(word[0].isupper() for word in plain) < 0.75 * len(plain)

    def forms(self) -> Iterator[Form]:
        at = 0
        while at < len(self._words):
            if self._english and (thing := self._thing(at)):
                yield self._with_closing(at, *thing)
            if found := self._name(at):
                yield self._with_closing(at, *found)
            at = found[0] if found else at + 1

    def _before(self, at: int) -> str:
        return self._text[max(self._starts[at] - _CONTEXT, 0) : self._starts[at]].casefold()

    def _after(self, end: int) -> str:
        return self._text[self._ends[end - 1] : self._ends[end - 1] + _CONTEXT].casefold()

    def _span(self, at: int, end: int) -> str:
        return self._text[self._starts[at] : self._ends[end - 1]]

    def _follows(self, at: int) -> bool:
        """Whether one space alone parts this word from the one before."""
        return 0 < at < len(self._words) and self._text[self._ends[at - 1] : self._starts[at]] == " "

    def _with_closing(self, at: int, end: int, form: Form) -> Form:
        if form.kind in (EntityKind.PERSON, EntityKind.PROJECT):
            return form
        before = self._before(at)
        closes = cues.CLOSES_BEFORE.search(before) or cues.CLOSES_AFTER.match(self._after(end))
        return replace(form, closes=True) if closes and not cues.NOT_YET.search(before) else form

    def _name(self, at: int) -> _Found | None:
        word = self._lower[at]
        if word in cues.PARENTS and not cues.DETERMINERS.intersection(self._lower[at - 1 : at]) - {
            "my",
            "our",
        }:
            is_named = self._follows(at + 1) and self._is_capitalised(at + 1)
            parent = Form(cues.PARENTS[word], word, EntityKind.PERSON, Evidence.SURE)
            return None if is_named else (at + 1, parent)
        known = self._known(at)
        if not self._may_name(at) or word in cues.TITLES or word == "project":
            return known
        end = self._end_of_name(at)
        # "Paris Okafor" is no city, but "Stripe Connect" is Stripe's.
        if known and (known[0] >= end or known[1].kind is EntityKind.TOOL):
            return (max(end, known[0]) if self._is_capitalised(at) else known[0]), known[1]
        judged = self._judge(at, end)
        is_titled = end == at + 1 and at > 0 and self._lower[at - 1] in cues.SURNAME_TITLES
        text = f"{self._words[at - 1]} {self._words[at]}" if is_titled else self._span(at, end)
        return (end, Form(text, key_of(self._span(at, end)), *judged)) if judged else None

    def _known(self, at: int) -> _Found | None:
        """The longest name from the lists that starts here."""
        end = at + 1
        while end < at + 3 and self._follows(end):
            end += 1
        for stop in range(end, at, -1):
            text = self._span(at, stop)
            key = key_of(text)
            known = self._lexicon.known.get(key)
            if known is None and stop == at + 1:
                known = self._lexicon.known.get(key := _VERSION.sub("", key))
            is_chance = stop > at + 1 and not cues.FUNCTION_WORDS.isdisjoint(
                (self._lower[at], self._lower[stop - 1])
            )
            if known and not is_chance and (evidence := self._evidence_for(known, at, stop)) is not None:
                name = key_of(known.name)  # "I phone" was no iPhone, but "postgres" is Postgres
                return stop, Form(known.name if key == name else text, name, known.kind, evidence)
        return None

    def _evidence_for(self, known: Known, at: int, end: int) -> Evidence | None:
        before, after = self._before(at), self._after(end)
        if cues.PERSON_BEFORE.search(before) or cues.PERSON_AFTER.match(after):
            return None
        if not known.is_ambiguous:
            return Evidence.SURE
        is_name = self._lower[at] in self._lexicon.first_names
        if known.kind is EntityKind.PLACE:
            somewhere = cues.SOMEWHERE_BEFORE.search(before) and (self._is_capitalised(at) or is_name)
            placed = cues.PLACE_BEFORE.search(before) and (at or is_name) and not after.startswith(("'", "’"))
            is_plain = self._lower[at] in self._lexicon.words and not self._is_capitalised(at)
            return (Evidence.LIKELY if is_plain else Evidence.SURE) if somewhere or placed else None
        if cues.TOOL_BEFORE.search(before) or cues.TOOL_AFTER.match(after):
            return Evidence.SURE if self._is_capitalised(at) else Evidence.LIKELY
        if is_name and self._lower[at] not in self._lexicon.words:
            return None
        if self._is_capitalised(at) and (at or cues.VERB_AFTER.match(after)):
            return Evidence.SURE if at else Evidence.LIKELY
        return None if self._lower[at] in ("go", "black", "net") else Evidence.NONE

    def _is_capitalised(self, at: int) -> bool:
        return self._capitals_tell and not self._words[at].islower() and self._words[at][0].isalpha()

    def _may_name(self, at: int) -> bool:
        word = self._lower[at]
        return (
            2 <= len(word) <= _LONGEST_WORD
            and word[0].isalpha()
            and word.upper() != word  # a script without capitals gives no hold
            and sum(map(str.isdigit, word)) < 3
            and not (self._negated[at] or word in cues.FUNCTION_WORDS or word in self._lexicon.jargon)
        )

    def _end_of_name(self, at: int) -> int:
        end = at + 1
        is_first_name = key_of(self._lower[at]) in self._lexicon.first_names
        is_ordinary = self._lexicon.is_ordinary(self._lower[at])
        if not self._is_capitalised(at):  # "ana silva"
            may_go_on = is_first_name and not is_ordinary and self._follows(end) and self._may_name(end)
            is_surname = (
                may_go_on and not self._lexicon.is_ordinary(self._lower[end]) and not self._known(end)
            )
            return end + is_surname
        if at == 0 and is_ordinary and not is_first_name:  # "Ask Ana"
            return end
        while end < at + _LONGEST_NAME and self._follows(end):
            last = end + (self._lower[end] in cues.NAME_PARTICLES and self._follows(end + 1))
            if not (self._is_capitalised(last) and self._may_name(last)):
                break
            end = last + 1
        return end

    def _judge(self, at: int, end: int) -> tuple[EntityKind | None, Evidence] | None:
        """What a run of words that is in no list may name."""
        word, is_capitalised = self._lower[at], self._is_capitalised(at)
        stands_out = is_capitalised and (at > 0 or end > 1)
        if not self._english:
            is_name = stands_out and key_of(word) in self._lexicon.first_names
            return (
                (EntityKind.PERSON, Evidence.LIKELY)
                if is_name
                else (None, Evidence.NONE)
                if stands_out
                else None
            )
        is_ordinary = self._lexicon.is_ordinary(word)
        is_first_name = key_of(word) in self._lexicon.first_names
        if is_ordinary and not (is_capitalised or is_first_name):
            return self._judge_plain_word(at)
        kind = self._kind_by_cue(at, end)
        if is_ordinary and not stands_out:
            if is_first_name and kind is EntityKind.PERSON:
                return kind, Evidence.SURE
            is_subject = is_capitalised and cues.VERB_AFTER.match(self._after(end))
            return (None, Evidence.NONE) if is_subject else self._judge_plain_word(at)
        if kind:
            return kind, Evidence.SURE if is_capitalised or kind is not EntityKind.TOOL else Evidence.LIKELY
        has_article = at > 0 and self._lower[at - 1] in cues.DETERMINERS
        if is_first_name and not has_article and not (is_ordinary and end == at + 1):
            return EntityKind.PERSON, Evidence.SURE if is_capitalised else Evidence.LIKELY
        if cues.NAMED_BEFORE.search(self._before(at)):
            return None, Evidence.SURE
        if len(word) < 3 and end == at + 1:
            return None
        if stands_out:
            is_plain = (is_ordinary and end == at + 1) or self._span(at, end).isupper()
            return None, Evidence.LIKELY if is_plain else Evidence.SURE
        return None, Evidence.LIKELY if is_capitalised else Evidence.FAINT

    def _judge_plain_word(self, at: int) -> tuple[EntityKind | None, Evidence] | None:
        """An ordinary word in lower case: "an app called birdsong", and from then on "birdsong is slow"."""
        if self._lower[at] in cues.VAGUE or not self._lexicon.singular_noun(self._lower[at]):
            return None
        before = self._before(at)
        if cues.NAMED_BEFORE.search(before):
            kind = self._kind_by_cue(at, at + 1)
            return kind, Evidence.SURE if kind else Evidence.LIKELY
        is_subject = at == 0 or self._lower[at - 1] in ("and", "but", "so", "because", "think")
        is_used = (is_subject and cues.VERB_AFTER.match(self._after(at + 1))) or cues.WORKED_ON.search(before)
        return (None, Evidence.NONE) if is_used else None

    def _kind_by_cue(self, at: int, end: int) -> EntityKind | None:
        before, after = self._before(at), self._after(end)
        is_first_name = key_of(self._lower[at]) in self._lexicon.first_names
        has_title = at > 0 and self._lower[at - 1] in cues.TITLES
        if has_title or cues.PERSON_BEFORE.search(before) or cues.PERSON_AFTER.match(after):
            return EntityKind.PERSON
        if cues.PROJECT_BEFORE.search(before) or cues.PROJECT_AFTER.match(after):
            return EntityKind.PROJECT
        if cues.PLACE_BEFORE.search(before) or (end > at + 1 and self._lower[end - 1] in cues.PLACE_ENDINGS):
            return EntityKind.PERSON if is_first_name and "visit" in before[-10:] else EntityKind.PLACE
        if cues.DEALT_WITH_BEFORE.search(before) or cues.ACTS_AFTER.match(after):
            return EntityKind.PERSON if is_first_name or self._is_capitalised(at) else None
        return EntityKind.TOOL if cues.TOOL_BEFORE.search(before) and not is_first_name else None

    def _thing(self, at: int) -> _Found | None:
        """The nouns after an article: a piece of work, or a thing that may recall a loose end."""
        back = at - 1
        while back > 0 and self._lower[back] in cues.DESCRIPTIONS:
            back -= 1
        if (
            not self._follows(at)
            or self._lower[back] not in cues.DETERMINERS
            or not self._is_noun(at, first=True)
        ):
            return None
        end = at + 1
        while end < at + 3 and self._follows(end) and self._is_noun(end, first=False):
            end += 1
        head = self._lexicon.singular_noun(self._lower[end - 1]) or self._lower[end - 1]
        text, key = self._span(at, end), key_of("".join([*self._lower[at : end - 1], head]))
        if self._lower[at] in ("side", "dog", "cat") and end > at + 1:  # "a side project", "my dog biscuit"
            return None
        is_definite = self._lower[back] not in ("a", "an")
        if head in cues.WORK_ALONE or (head in cues.WORK and end > at + 1):
            is_own = is_definite and (head in cues.WORK_ALONE or head not in cues.VAGUE)
            return end, Form(text, key, EntityKind.WORK, Evidence.SURE if is_own else Evidence.LIKELY)
        if head in cues.VAGUE or not text.islower():
            return None
        if end > at + 1:
            return end, Form(text, key, EntityKind.WORK, Evidence.LIKELY if is_definite else Evidence.NONE)
        is_noun = head in self._lexicon.nouns or head in self._lexicon.jargon
        return (end, Form(text, f"the {key}", None, Evidence.NONE)) if is_noun else None

    def _is_noun(self, at: int, *, first: bool) -> bool:
        word = self._lower[at]
        if (
            word in cues.FUNCTION_WORDS
            or word in cues.DESCRIPTIONS
            or self._negated[at]
            or not word[0].isalpha()
        ):
            return False
        if word in cues.WORK or word in self._lexicon.nouns:
            return not (word.endswith("ing") and not first and word not in cues.WORK_ALONE)
        if first:  # "the auth migration", "the Lisbon trip", "the billing service"
            is_modifier = word in self._lexicon.jargon or word.endswith("ing")
            if self._lower[at - 1] in ("the", "my", "our") and self._follows(at + 1):
                is_modifier |= self._lower[at + 1] in cues.WORK and not word.endswith(("est", "ed", "ly"))
            return (
                is_modifier or not self._lexicon.is_ordinary(word) or bool(self._lexicon.singular_noun(word))
            )
        # "the shower tiles are" has a plural, and "the server runs Debian" a verb.
        is_last = not self._follows(at + 1) or self._lower[at + 1] in (
            "are",
            "were",
            "have",
            "and",
            "for",
            "will",
        )
        return is_last and bool(self._lexicon.singular_noun(word))

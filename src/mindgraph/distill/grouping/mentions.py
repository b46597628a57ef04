"""Whether a chat names a project. That limits where its memories are true, so doubt counts as no."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from mindgraph.distill.grouping.chats import Chat
from mindgraph.distill.grouping.vocabulary import is_coined, is_generic, is_tool
from mindgraph.language.english import is_english
from mindgraph.store.sketches import OPENING_MESSAGES

_RECURRING = 0.25  # the share of messages that must name a project which the opening does not
_CONTEXT = 40

_UNSPACED = "\u3040-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+[+#]*")
_JOINT = re.compile(r"[ \t]*|[-_./'’]|\s?[&–-]\s?")
_NAMESAKE = re.compile(r" \([^()]*\)( \d+)?$")
_OWNED = re.compile(r"\b(?:my|our|the) $", re.IGNORECASE)
_CALLED = re.compile(r"\b(?:project|repo|repository)(?: is)?(?: called| named|:) [\"“'‘`]?$", re.IGNORECASE)
_PROJECT_BEFORE = re.compile(r"\b(?:project|repo|repository) [\"“'‘`]?$", re.IGNORECASE)
_PROJECT_AFTER = re.compile(r"[\"”'’`]? (?:project|(repo|repository|codebase))\b", re.IGNORECASE)
_MID_SENTENCE = re.compile(r"(?:(?<![\w'’])[a-z][\w'’]*|\b(?:For|In|On|With|About|Is|Does|So|Our|My)|,) $")
_NAME_GOES_ON = re.compile(r" (?!I\b)[A-Z]|-\w")
_QUOTES = ('"', "“", "'", "‘", "`")

_Name = tuple[str, ...]


class Catalogue:
    """The names of the known projects, ready to be looked for."""

    def __init__(self, names: Mapping[str, Sequence[str]]) -> None:
        self._projects: dict[_Name, set[str]] = defaultdict(set)
        for project, known in names.items():
            # "api (acme)" is what a second "api" is called here. The person says "api" for both.
            for name in {*known, *(_NAMESAKE.sub("", name) for name in known)}:
                if words := tuple(_WORD.findall(name.casefold())):
                    self._projects[words].add(project)
                    if len(words) > 1 and is_coined(joined := "".join(words)) and joined.isascii():
                        self._projects[joined,].add(project)
        self._starting: dict[str, list[_Name]] = defaultdict(list)
        for words in sorted(self._projects, key=len, reverse=True):
            self._starting[words[0]].append(words)

    def named_by(self, chat: Chat) -> str | None:
        """The one project that the chat names, at its start or again and again."""
        titled = set(self._mentions(chat.title, is_title=True))
        said = [set(self._mentions(text, is_title=False)) for text in chat.typed]
        counts = Counter(project for projects in (titled, *said) for project in projects)
        if len(counts) != 1:
            return None
        ((project, count),) = counts.items()
        is_subject = titled or any(said[:OPENING_MESSAGES]) or count >= max(2, _RECURRING * len(said))
        return project if is_subject else None

    def _mentions(self, text: str, *, is_title: bool) -> Iterator[str]:
        text = unicodedata.normalize("NFKC", text)
        if self._starting.keys().isdisjoint(_WORD.findall(text.casefold())):
            return
        found = list(_WORD.finditer(text))
        words = tuple(word[0].casefold() for word in found)
        taken = 0  # "Atlas Mobile" does not name Atlas too
        for at, word in enumerate(words):
            for name in self._starting.get(word, ()) if at >= taken else ():
                end = at + len(name)
                if words[at:end] != name:
                    continue
                joints = (text[found[n].end() : found[n + 1].start()] for n in range(at, end - 1))
                if all(map(_JOINT.fullmatch, joints)):
                    taken = end
                    if _is_meant(name, text, found[at].start(), found[end - 1].end(), is_title=is_title):
                        yield from self._projects[name]
                    break


def _is_meant(name: _Name, text: str, start: int, end: int, *, is_title: bool) -> bool:
    """The commoner the words of a name, the more it takes to show that the project is meant."""
    before, written, after = text[max(0, start - _CONTEXT) : start], text[start:end], text[end:][:_CONTEXT]
    labelled = _PROJECT_AFTER.match(after)
    if _CALLED.search(before) or (before.endswith(_QUOTES) and (labelled or _PROJECT_BEFORE.search(before))):
        return True
    is_owned = bool(_OWNED.search(before))
    if all(len(word) == 1 and not word.isascii() for word in name):  # Chinese, Japanese or Korean
        return len(name) >= 4
    if all(is_generic(word) or is_tool(word) for word in name):
        return bool(is_owned and labelled and labelled[1])
    if is_owned and labelled:
        return True
    # In another language every word looks coined.
    if any(map(is_coined, name)) and (len(name) > 1 or (name[0].isascii() and is_english(text))):
        return True
    if len(name) > 1 and (is_owned or "_" in written or ("-" in written and before.endswith("`"))):
        return True
    # What remains is an ordinary word written as a name, which a title's capitals cannot show.
    if is_title or not written[0].isupper() or _NAME_GOES_ON.match(after):
        return False
    return bool(_PROJECT_BEFORE.search(before) or _MID_SENTENCE.search(before))

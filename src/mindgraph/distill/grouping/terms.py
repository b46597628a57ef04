"""The words and proper names of a chat that a cluster could be called after."""

import re
from dataclasses import dataclass

from mindgraph.distill.grouping.chats import Chat
from mindgraph.distill.grouping.vocabulary import is_coined, is_generic, is_tool
from mindgraph.language.english import is_english
from mindgraph.search.english import STOP_WORDS

_READ_CHARACTERS = 600
_WORD = re.compile(r"(?<![\w'’./@-])[^\W\d_]\w{2,24}(?![\w@/]|\.\w|['’]t)")
_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-ZÀ-Þ]\w{2,24}(?: [A-ZÀ-Þ]\w{2,24}){0,2}\b")


@dataclass(frozen=True, slots=True)
class Terms:
    """Each maps a term in lower case to the way it is written."""

    names: dict[str, str]
    words: dict[str, str]  # the names too


def terms_of(chat: Chat) -> Terms:
    typed = "\n".join(text[:_READ_CHARACTERS] for text in chat.typed)
    words = {word.casefold(): word for word in _WORD.findall(f"{chat.title}\n{typed}")}
    words = {key: word for key, word in words.items() if key not in STOP_WORDS and not is_generic(key)}
    names = {
        name.casefold(): name
        for name in _CAPITALISED.findall(typed)
        if any(part in words for part in name.casefold().split())
    }
    if is_english(typed):
        names |= {
            key: word
            for key, word in words.items()
            if is_tool(key) or (is_coined(key) and not word.islower())
        }
    else:  # its small words are not known, and would pass for subjects
        words = {}
    return Terms(names, words | names)

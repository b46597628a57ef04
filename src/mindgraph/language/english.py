"""Whether a text is in the one language that the gate and the judge know."""

import re
import unicodedata
from functools import cache

from mindgraph.model.places import asset

WORDS_ASSET = "models/english.txt"

_SAMPLE = 2000  # characters
# Words that stand free: not part of a path, an address or an identifier.
_WORD = re.compile(r"(?<![\w./\\@'’`-])[^\W\d_]+(?:['’][^\W\d_]+)?(?![\w/\\@(=`]|\.\w)")
_SHORT_ENGLISH = "i a am an as at be by do go he if in is it me my no of on or so to up us we im ok"
# Common in other languages too, so they prove little.
_SHARED = (
    "a am an as do i in is me no on so to we also die was will man war hat son come per via met door over"
)
_FOREIGN = """
    der das und ist nicht ich wir ein eine einen mit auf für von zu dem den mein meine unser unsere jetzt
    sind habe haben wird nach bei aus auch noch nur wohne nutzen kein keine bin
    le la les des du et est une je nous pas pour avec dans sur mon mes notre sont suis ai au aux que qui ne
    el los las del una es yo mi mis para por con estoy tengo uso vivo ahora nuestro nuestra usamos pero en de
    eu não uma em meu minha nosso nossa com estou tenho moro agora da na
    il di che non sono ho mio mia nostro nostra della nel gli abito adesso siamo
    het een van ik wij niet mijn onze zijn voor naar heb nu woon
    och jag bor är inte att på med har og jeg ikke er til som det vi
    nie jest się mam moja że jak ale jsem ja ei olen että
    bir ve bu için ile ben değil
    saya kami yang dan tidak untuk dengan ini itu sudah tinggal ang ng ako
    hai hain nahi mera meri mein hum aur ka ki ke hoon kwa
"""


@cache
def _weights() -> dict[str, float]:
    """How much each known word speaks for English."""
    english = asset(WORDS_ASSET).read_text(encoding="utf-8").split() + _SHORT_ENGLISH.split()
    return (
        dict.fromkeys(english, 1.0)
        | dict.fromkeys(_SHARED.split(), 0.4)
        | dict.fromkeys(_FOREIGN.split(), -1.5)
    )


def is_english(text: str) -> bool:
    """Names, jargon and figures alone count as English: it takes some evidence to be anything else."""
    sample = text[:_SAMPLE]
    letters = [character for character in sample if character.isalpha()]
    other_scripts = sum(
        not unicodedata.name(letter, "").startswith("LATIN") for letter in letters if letter > "ɏ"
    )
    if other_scripts > 1 and other_scripts * 6 > len(letters):
        return False
    words = _WORD.findall(sample)
    return sum(_weight(word, opens=number == 0) for number, word in enumerate(words)) > -1.25


def _weight(word: str, *, opens: bool) -> float:
    stem, *ending = re.split("['’]", word.lower())
    if ending and ending[0] in ("s", "t", "m", "d", "re", "ve", "ll"):
        return 1.0
    if ending and len(stem) <= 2 and word[2:].islower():  # j'ai, l'équipe
        return -1.5
    weight = _weights().get(stem)
    if not word[1:].islower() and len(word) > 1:  # an acronym, a product or shouting
        return max(weight or 0.0, 0.0) / 2
    if word[0].isupper() and not opens:  # a name
        return max(weight or 0.0, 0.0) / 2 if word.isascii() else -0.4
    if weight is not None:
        return weight
    if not word.isascii():
        return -1.3
    return -0.5 if len(word) > 2 else -0.2

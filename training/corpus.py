"""Reads training/data, whose README gives the format."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

DATA = Path(__file__).parent / "data"
RELATION_MARKS = "SRCEPU"  # in the order of the model's outputs
LABEL_MARKS = "fpdirtma"
DENSE = ("dense", "sixth", "seventh")  # the sets in which a person's threads are about one project
HISTORIES = ("eighth", "ninth")  # likewise, but with dozens of threads, most of which never change
GATE_ONLY = "tenth"  # messages that the encoder never sees, and from which the gate's head learns most
_MARK = re.compile(r"\[\[([fpdirtmaso])([123]?) (.+?)\]\](?!\])", re.DOTALL)


@dataclass(frozen=True)
class Mark:
    letter: str
    signal: int
    start: int
    end: int


@dataclass(frozen=True)
class Marked:
    text: str
    marks: list[Mark]

    @classmethod
    def parse(cls, line: str) -> "Marked":
        line = line.replace("\\n", "\n")
        text, marks, done = "", [], 0
        for found in _MARK.finditer(line):
            text += line[done : found.start()]
            marks.append(Mark(found[1], int(found[2] or 2), len(text), len(text) + len(found[3])))
            text += found[3]
            done = found.end()
        return cls(text + line[done:], marks)


@dataclass(frozen=True)
class Message:
    typed: Marked
    previous: Marked | None


@dataclass(frozen=True)
class Thread:
    earlier: str
    later: list[tuple[str, str]] = field(default_factory=list)  # mark, text


@dataclass(frozen=True)
class Person:
    about: str
    threads: list[Thread] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    set_name: str = ""

    @property
    def held_out(self) -> bool:
        """Goes by the person's own line, so that new data moves nobody across."""
        return zlib.crc32(self.about.encode()) % 8 == 0


def people(sets: Sequence[str] = ("*",)) -> Iterator[Person]:
    for path in sorted(path for name in sets for path in DATA.glob(f"*/{name}-*.txt")):
        for block in re.split(r"^# ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            about, *lines = filter(None, block.split("\n"))
            person = Person(about, set_name=path.name.split("-")[0])
            yield (_with_threads if path.parent.name == "pairs" else _with_messages)(person, lines)


def _with_threads(person: Person, lines: list[str]) -> Person:
    for line in lines:
        mark, text = line.split(" ", 1)
        if mark == "=":
            person.threads.append(Thread(text))
        elif mark in RELATION_MARKS:
            person.threads[-1].later.append((mark, text))
        else:
            raise ValueError(f"unknown mark in {line!r}")
    return person


def _with_messages(person: Person, lines: list[str]) -> Person:
    previous = None
    for line in lines:
        if line.startswith("A "):
            previous = Marked.parse(line[2:])
        elif line.startswith("U "):
            person.messages.append(Message(Marked.parse(line[2:]), previous))
            previous = None
        else:
            raise ValueError(f"unknown mark in {line!r}")
    return person

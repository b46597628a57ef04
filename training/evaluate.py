"""Measures the shipped model, through the product's own code, on the people whom training holds out.

python training/evaluate.py [--misses]
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from random import Random
from time import process_time

from corpus import HISTORIES, LABEL_MARKS, RELATION_MARKS, Mark, Message, Person, people
from examples import said_alone
from nearness import nearest

from mindgraph.distill.extraction import Extract, Turn, extract
from mindgraph.distill.folding import fold
from mindgraph.distill.verdicts import judge_pairs
from mindgraph.language.gate import KINDS, Gate
from mindgraph.language.judge import DOUBTFUL_REPLACES, RELATIONS, SURE_REPLACES, SURE_SAME, Judge
from mindgraph.model.memories import Folded, Kind, Origin, Relation, Standing, Statement

ACROSS = "X"  # the mark of a near statement from another thread
START = datetime(2026, 1, 1, tzinfo=UTC)
THRESHOLDS = sorted({DOUBTFUL_REPLACES, SURE_REPLACES, 0.85, 0.95})


def miss(text: str) -> None:
    if "--misses" in sys.argv:
        print(text, file=sys.stderr)


def labelled_pairs(person: Person) -> Iterator[tuple[str, str, str]]:
    for thread in person.threads:
        yield from ((thread.earlier, text, mark) for mark, text in thread.later)
        others = [other.earlier for other in person.threads if other is not thread]
        for text in [text for mark, text in thread.later if mark == "R"][:1]:
            yield from ((other, text, ACROSS) for other in nearest(text, others, 2))


def measure_judge(judge: Judge, held_out: list[Person]) -> None:
    pairs = [pair for person in held_out for pair in labelled_pairs(person)]
    began = process_time()
    verdicts = judge.judge([pair[:2] for pair in pairs])
    print(f"{len(pairs)} pairs, {len(pairs) / (process_time() - began):.0f} a CPU second")
    totals = Counter(mark for *_, mark in pairs)
    columns = RELATION_MARKS + ACROSS
    print("share of pairs marked".ljust(22), *(f"{mark}:{totals[mark]:<4}" for mark in columns))
    rows = [(Relation.REPLACES, least) for least in THRESHOLDS]
    rows += [(Relation.SAME, least) for least in sorted({0.5, SURE_SAME, 0.9})]
    rows += [(relation, 0.5) for relation in RELATIONS[2:]]
    for relation, least in rows:
        hits = Counter(
            mark for (*_, mark), odds in zip(pairs, verdicts, strict=True) if odds[relation] >= least
        )
        print(f"{relation} >= {least}".ljust(22), *(f"{hits[mark] / totals[mark]:.3f} " for mark in columns))
    for (earlier, later, mark), odds in zip(pairs, verdicts, strict=True):
        if (odds[Relation.REPLACES] >= 0.5) != (mark == "R"):
            miss(f"{mark} {odds[Relation.REPLACES]:.2f} {earlier} => {later}")


def timeline(person: Person, random: Random) -> list[tuple[str, bool]]:
    """Every thread's first statement, then one of its later ones, each with whether it ends up stale."""
    drawn = [(thread.earlier, *random.choice(thread.later or [("U", "")])) for thread in person.threads]
    drawn = [(earlier, mark, later) for earlier, mark, later in drawn if mark != "C"]
    return [(earlier, mark == "R") for earlier, mark, _ in drawn] + [
        (text, False) for *_, text in drawn if text
    ]


def reconciled(judge: Judge, texts: list[str]) -> Folded:
    """As at run time: each statement is judged against the three nearest before it."""
    standings = {
        text: Standing(
            Statement(text, text, Kind.FACT, 0.5, START + timedelta(n), Origin.PERSON), None, None, None
        )
        for n, text in enumerate(texts)
    }
    pairs = [(earlier, later) for n, later in enumerate(texts) for earlier in nearest(later, texts[:n], 3)]
    return fold(standings, judge_pairs(judge, pairs, {text: text for text in texts}), ())


def measure_timelines(judge: Judge, held_out: list[Person]) -> None:
    random = Random(0)
    fates: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
    for person in held_out:
        kind = "long histories" if person.set_name in HISTORIES else "short timelines"
        statements = timeline(person, random)
        folded = reconciled(judge, [text for text, _ in statements])
        ended = {memory.id for memory in folded.memories if memory.valid_to}
        disputed = {dispute.earlier for dispute in folded.disputes}
        for text, is_stale in statements:
            memory = folded.membership[text]
            fate = "replaced" if memory in ended else "in review" if memory in disputed else "left"
            fates[kind, is_stale][fate] += 1
    for (kind, is_stale), count in sorted(fates.items()):
        shares = (f"{count[fate] / count.total():.3f} {fate}" for fate in ("replaced", "in review"))
        print(f"{kind}, of {count.total()} {'stale' if is_stale else 'true'}:", ", ".join(shares))


def states(found: Extract, mark: Mark, message: Message) -> bool:
    """Whether an extract has three quarters of the marked words, or of those of the accepted option."""
    source = message.typed
    if mark.letter == "a" and message.previous and message.previous.marks:
        source, mark = message.previous, message.previous.marks[0]
    wanted = set(re.findall(r"\w+", source.text[mark.start : mark.end].lower()))
    return len(wanted & set(re.findall(r"\w+", found.text.lower()))) >= 0.75 * len(wanted)


def measure_gate(gate: Gate, held_out: list[Person]) -> None:
    messages = [message for person in held_out for message in person.messages]
    turns = [Turn(m.typed.text, m.previous.text if m.previous else None) for m in messages]
    began = process_time()
    results = extract(gate, turns)
    print(f"{len(turns)} messages, {len(turns) / (process_time() - began):.0f} a CPU second")
    count: Counter[str] = Counter()
    for message, extracts in zip(messages, results, strict=True):
        useful = set()
        for mark in (mark for mark in message.typed.marks if mark.letter != "s"):
            found = next((found for found in extracts if states(found, mark, message)), None)
            count.update({"facts": 1, "offers": mark.letter == "a", "moments": mark.letter == "m"})
            if not found:
                miss(f"missed {message.typed.text[mark.start : mark.end]!r} in {message.typed.text!r}")
                continue
            useful.add(found)
            count.update({"found": 1, "offers found": mark.letter == "a"})
            count["right kind"] += {"a": "d", "m": "f"}.get(mark.letter, mark.letter) == LABEL_MARKS[
                KINDS.index(found.kind)
            ]
            count["moments found" if mark.letter == "m" else "false moments"] += found.momentary
        count.update({"extracts": len(extracts), "junk": len(extracts) - len(useful)})
        for found in set(extracts) - useful:
            miss(f"junk {found.text!r} in {message.typed.text!r}")
    for part, whole in [
        ("found", "facts"),
        ("junk", "extracts"),
        ("right kind", "found"),
        ("offers found", "offers"),
        ("moments found", "moments"),
        ("false moments", "found"),
    ]:
        print(f"{part:<22} {count[part] / count[whole]:.3f} of {count[whole]}")


def measure_facts_said_alone(gate: Gate, held_out: list[Person]) -> None:
    texts = [text for person in held_out for text in said_alone(person)]
    lost = [text for text, found in zip(texts, extract(gate, [*map(Turn, texts)]), strict=True) if not found]
    for text in lost:
        miss(f"missed {text!r}")
    print(f"{'kept when said alone':<22} {1 - len(lost) / len(texts):.3f} of {len(texts)}")


if __name__ == "__main__":
    held_out = [person for person in people() if person.held_out]
    print(f"{len(held_out)} people")
    gate = Gate.load()
    measure_gate(gate, held_out)
    measure_facts_said_alone(gate, held_out)
    measure_judge(Judge.load(), held_out)
    measure_timelines(Judge.load(), held_out)

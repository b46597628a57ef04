"""Open tasks whose topic has come back."""

import re
from collections.abc import Collection

import numpy as np

from mindgraph.attention.topics import TopicMap
from mindgraph.distill.lapsing import is_still_to_do
from mindgraph.model.entities import Zone
from mindgraph.model.memories import Memory, Origin
from mindgraph.model.times import DAY_MICROS
from mindgraph.store import Store
from mindgraph.store.touches import Integers, Touches, View

_MOST_TASKS = 3000
_CUE_HALF_LIFE = 4 * DAY_MICROS
_LATER = DAY_MICROS // 24  # a topic has not come back while the talk of it is still going on
_WEAKEST_PULL = 0.15
_REASONS = (
    "what it names has come up again",
    "a topic of the conversation that it was said in has come up again",
    "its project is under way",
    "it was said in the last few days",
)
_REPORT = re.compile(
    r"^\W*(?:(?:I|we)(?:['’]ve| have| just| finally| already)* )?(?!need|feed|seed|speed|embed|proceed)"
    r"(?:\w+ed|sent|paid|bought|wrote|did|got|done)\b"
    r"|\b(?:is|are|was|been) (?:now )?(?:done|finished|sorted|fixed)\b",
    re.IGNORECASE,
)


def pulled_back(
    store: Store, view: View, topics: TopicMap, *, leave_out: Collection[str], most: int
) -> dict[str, str]:
    """Open tasks by id, each with the reason for its return, the strongest pull first."""
    tasks = store.table(Touches).tasks(
        view, topics.names.of_projects, most=_MOST_TASKS, leave_out=leave_out, muted=topics.muted
    )
    _, first, task = np.unique(tasks.task, return_index=True, return_inverse=True)
    said_at = tasks.at[first]
    # One more row stands for all that has not come up.
    last = np.append(np.where(topics.is_closed, -(2**62), topics.last), -(2**62))
    cue = np.exp2(-(topics.at - last) / _CUE_HALF_LIFE)
    focus = [row for row, zone in topics.zones.items() if zone is Zone.FOCUS]
    in_focus = np.isin(np.arange(len(last)), focus)
    pulls = np.zeros((len(_REASONS), len(first)))

    def pull(reason: int, tasks_pulled: Integers, rows: Integers, strength: float) -> None:
        is_back = last[rows] > said_at[tasks_pulled] + _LATER
        # A word that many tasks share says little about any one.
        rarity = np.bincount(rows, minlength=len(last))[rows] ** -0.5
        force = np.maximum(cue[rows] * is_back * rarity, 0.3 * in_focus[rows])
        np.maximum.at(pulls[reason], tasks_pulled, strength * force)

    pull(0, task, _places(topics.numbers, tasks.entity), 1)
    pull(1, *_topics_of_chats(topics, tasks.chat[first]), 0.6)
    project = _places(topics.numbers, tasks.project[first])
    pulls[2] = np.maximum(0.4 * cue[project], 0.25 * in_focus[project])
    pulls[2, tasks.project[first] == topics.own] = 0.4
    if view.project is None:
        pulls[3] = 0.3 * np.exp2(-(topics.at - said_at) / _CUE_HALF_LIFE)
    strongest = pulls.max(axis=0)
    best = np.lexsort((-said_at, -np.round(strongest + 0.2 * tasks.signal[first], 6)))
    best = best[strongest[best] >= _WEAKEST_PULL][:most]
    return {tasks.id[first[at]]: _REASONS[pulls[:, at].argmax()] for at in best.tolist()}


def _places(ordered: Integers, wanted: Integers) -> Integers:
    """Where each is in `ordered`, or its length if nowhere."""
    places = np.searchsorted(ordered, wanted)
    return np.where(np.append(ordered, -1)[places] == wanted, places, len(ordered))


def _topics_of_chats(topics: TopicMap, chats: Integers) -> tuple[Integers, Integers]:
    """Pairs of a task and the row of a topic that its conversation named."""
    mentions = topics.mentions
    named = np.flatnonzero(topics.is_topic[topics.row] & (mentions.entity != mentions.project))
    named = named[np.isin(mentions.chat[named], chats)]
    named = named[np.argsort(mentions.chat[named])]
    starts, ends = (np.searchsorted(mentions.chat[named], chats, side) for side in ("left", "right"))
    task = np.repeat(np.arange(len(chats)), ends - starts)
    within = np.arange(len(task)) - np.searchsorted(task, task)
    return task, topics.row[named[starts[task] + within]]


def is_open(task: Memory) -> bool:
    """A report of finished work is a task too, and no loose end."""
    if is_still_to_do(task.text):
        return True
    return task.origin is not Origin.DISTILLED and not _REPORT.search(task.text)

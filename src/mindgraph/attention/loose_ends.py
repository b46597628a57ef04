"""Open tasks whose topic has come back."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mindgraph.attention.heat import Floats
from mindgraph.attention.topics import TopicMap
from mindgraph.distill.lapsing import is_still_to_do
from mindgraph.model.entities import Zone
from mindgraph.model.memories import Memory, Origin
from mindgraph.model.times import DAY_MICROS
from mindgraph.store import Store
from mindgraph.store.candidates import Candidates, Omitted
from mindgraph.store.sighted import View
from mindgraph.store.touches import NEVER, Integers

MOST_LOOSE_ENDS = 6

_MOST_ASIDES = 2  # of those, from outside the work in hand
_SPARE = 3  # times as many are read, since some turn out to be reports of finished work
_MOST_TASKS = 1500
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


@dataclass(frozen=True, slots=True)
class Pulled:
    id: str
    reason: str
    is_aside: bool


def pulled_back(store: Store, view: View, topics: TopicMap, omitted: Omitted) -> list[Pulled]:
    """The tasks that may be loose ends, the strongest pull first."""
    tasks = store.table(Candidates).tasks(view, topics.names.of_projects, omitted, most=_MOST_TASKS)
    _, first, task = np.unique(tasks.task, return_index=True, return_inverse=True)
    said_at, project = tasks.at[first], tasks.shown_in[first]
    cues = _Cues(topics, said_at, tasks.project[first])
    pulls = np.zeros((len(_REASONS), len(first)))
    np.maximum.at(pulls[0], task, cues.force(task, _places(topics.numbers, tasks.entity)))
    task, rows = _topics_of_chats(topics, tasks.chat[first])
    np.maximum.at(pulls[1], task, 0.6 * cues.force(task, rows))
    rows = _places(topics.numbers, project)
    is_in_hand = cues.in_focus[rows] | (project == topics.own)
    pulls[2] = np.where(is_in_hand, 0.4, 0.3 * cues.freshness(cues.last[rows]))
    if view.project is None:
        pulls[3] = 0.3 * cues.freshness(said_at)
    strongest = pulls.max(axis=0)
    best = np.lexsort((-said_at, -np.round(strongest + 0.2 * tasks.signal[first], 6)))
    best = best[strongest[best] >= _WEAKEST_PULL]
    is_aside = ~is_in_hand & (topics.has_project_in_focus or view.project is not None)
    is_read = np.where(
        is_aside[best],
        np.cumsum(is_aside[best]) <= _MOST_ASIDES * _SPARE,
        np.cumsum(~is_aside[best]) <= MOST_LOOSE_ENDS * _SPARE,
    )
    return [
        Pulled(tasks.id[first[at]], _REASONS[pulls[:, at].argmax()], bool(is_aside[at]))
        for at in best[is_read].tolist()
    ]


def loose_ends(pulled: Sequence[Pulled], memories: Mapping[str, Memory]) -> dict[str, str]:
    """The reason for each, by its id."""
    still_open = [task for task in pulled if task.id in memories and _is_open(memories[task.id])]
    too_many = [task for task in still_open if task.is_aside][_MOST_ASIDES:]
    return {task.id: task.reason for task in [t for t in still_open if t not in too_many][:MOST_LOOSE_ENDS]}


def _is_open(task: Memory) -> bool:
    """A report of finished work is a task too."""
    if is_still_to_do(task.text):
        return True
    return task.origin is not Origin.DISTILLED and not _REPORT.search(task.text)


class _Cues:
    """What has come up lately. Rows are the topic map's, with one more for all that has not."""

    def __init__(self, topics: TopicMap, said_at: Integers, project: Integers) -> None:
        self._at, self._said_at = topics.at, said_at
        self.last = np.append(np.where(topics.is_closed, NEVER, topics.last), NEVER)
        self.in_focus = np.zeros(len(self.last), bool)
        self.in_focus[[row for row, zone in topics.zones.items() if zone is Zone.FOCUS]] = True
        # One client's "billing service" is not another's, so the last mention is kept for each project.
        projects = np.unique(np.append(project, 0))
        self._project = np.searchsorted(projects, project)
        self._last_in = np.full((len(projects) + 1, len(self.last)), NEVER)
        where = (_places(projects, topics.mentions.project), topics.row)
        np.maximum.at(self._last_in, where, topics.mentions.at)

    def freshness(self, times: Integers) -> Floats:
        return np.exp2(-(self._at - times) / _CUE_HALF_LIFE)

    def force(self, tasks: Integers, rows: Integers) -> Floats:
        """How hard each of these topics pulls on the task beside it."""
        project = self._project[tasks]
        near = np.maximum(self._last_in[project, rows], self._last_in[0, rows])
        last = np.where(project == 0, self.last[rows], np.minimum(near, self.last[rows]))
        is_back = last > self._said_at[tasks] + _LATER
        rarity = np.bincount(rows)[rows] ** -0.5  # a word that many tasks share says little about any one
        return self.freshness(last) * np.maximum(is_back * rarity, 0.3 * self.in_focus[rows])


def _places(ordered: Integers, wanted: Integers) -> Integers:
    """Where each is in `ordered`, or its length if nowhere."""
    places = np.searchsorted(ordered, wanted)
    return np.where(np.append(ordered, -1)[places] == wanted, places, len(ordered))


def _topics_of_chats(topics: TopicMap, chats: Integers) -> tuple[Integers, Integers]:
    """Pairs of a task and the row of a topic that its conversation named."""
    mentions = topics.mentions
    named = np.flatnonzero(topics.is_topic[topics.row] & (mentions.entity != mentions.project))
    named = named[np.argsort(mentions.chat[named])]
    starts, ends = (np.searchsorted(mentions.chat[named], chats + past) for past in (0, 1))
    task = np.repeat(np.arange(len(chats)), ends - starts)
    within = np.arange(len(task)) - np.searchsorted(task, task)
    return task, topics.row[named[starts[task] + within]]

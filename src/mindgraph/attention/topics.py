"""The topic map: a function of what the person said up to a moment, and of nothing later."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mindgraph.attention.entities import Names
from mindgraph.attention.heat import SAME_DAY_GAIN, Floats
from mindgraph.model.entities import EntityKind, Mark, Topic, Zone
from mindgraph.model.times import DAY_MICROS, from_micros, to_micros
from mindgraph.store import Store
from mindgraph.store.sighted import View
from mindgraph.store.touches import ENTITY_KINDS, NEVER, Integers, Mentions, Touches

_HALF_LIVES = {  # days
    None: 7,
    EntityKind.PERSON: 10,
    EntityKind.PROJECT: 10,
    EntityKind.PLACE: 10,
    EntityKind.TOOL: 7,
    EntityKind.WORK: 7,
    EntityKind.OTHER: 7,
}
_CLOSED_HALF_LIFE = 1.5
_DAYS = 60  # by when a touch has faded to nothing
_THING_DAYS = 7
# However faint their last touches, people linger: never in Focus, but on the map for up to a year.
_PEOPLE_DAYS, _PEOPLE_HALF_LIFE, _LINGERING = 365, 60, 1.0

# In touches: one that has just happened counts 1.
_FOCUS, _NEARBY, _BACKGROUND = 1.5, 0.6, 0.1
_HALF_WEIGHT = 3
_MOST_IN_FOCUS, _MOST_NEARBY, _MOST_TOPICS = 5, 15, 120

_LIFT, _PERSONS_LIFT = 0.3, 0.6
_MOST_LINKS, _WEAKEST_LINK = 8, 0.15
_MOST_OCCASIONS = 64 * 48

_PERSON, _PROJECT = (ENTITY_KINDS.index(kind) for kind in (EntityKind.PERSON, EntityKind.PROJECT))


class TopicMap:
    """With a project in the view, the map of what was said in that project.

    The arrays have a row for each of `numbers`: the entities, and the plain things named in the last week.
    """

    def __init__(self, store: Store, view: View, *, horizon: int = NEVER) -> None:
        """To be quick, a briefing reads nothing before `horizon`."""
        self.names = names = Names(store, view.sight)
        self.at = to_micros(view.at)
        self.own = names.of_projects.get(view.project or "")
        self.muted = names.marked(Mark.MUTED) - {self.own}
        pinned = names.marked(Mark.PINNED)
        self.mentions = mentions = self._read(store.table(Touches), view, pinned, horizon)
        self.numbers, self.row = np.unique(mentions.entity, return_inverse=True)
        self.kind = np.zeros(len(self.numbers), np.int64)
        self.kind[self.row] = mentions.kind
        self.kind[self._are(names.of_projects.values())] = _PROJECT
        self.last = self._latest(np.ones(len(self.row), bool))
        self._is_pinned = self._are(pinned)
        # "We moved off Heroku" closes the topic until it comes up on a later day.
        self.is_closed = self._latest(mentions.closes) > self.last - DAY_MICROS // 2
        self.is_closed &= ~np.isin(self.kind, (_PERSON, _PROJECT))
        shut_out = self.muted | names.hidden
        if view.project or view.general_only:  # a general chat may name another client's project
            shut_out |= {number for number in names.of_projects.values() if number != self.own}
        self.is_topic = (self.kind > 0) & ~self._are(shut_out)
        self._weigh()

    def _read(self, touches: Touches, view: View, pinned: set[int], horizon: int) -> Mentions:
        def reach(days: int) -> int:
            return max(self.at - days * DAY_MICROS, horizon)

        mentions = touches.mentions(
            view,
            self.names.of_projects,
            since=reach(_DAYS),
            things_since=reach(_THING_DAYS),
            people_since=reach(_PEOPLE_DAYS),
        )
        dormant = {entity for entity in pinned if not (mentions.entity == entity).any()}
        return (
            mentions + touches.last_mentions(view, self.names.of_projects, dormant) if dormant else mentions
        )

    def _are(self, numbers: Collection[int]) -> NDArray[np.bool_]:
        return np.isin(self.numbers, np.fromiter(numbers, np.int64, len(numbers)))

    def _latest(self, chosen: NDArray[np.bool_]) -> Integers:
        last = np.full(len(self.numbers), NEVER)
        np.maximum.at(last, self.row[chosen], self.mentions.at[chosen])
        return last

    def _weigh(self) -> None:
        count, mentions = len(self.numbers), self.mentions
        days, day_of = np.unique(mentions.at // DAY_MICROS * max(count, 1) + self.row, return_inverse=True)
        row = days % max(count, 1)
        last = np.full(len(days), NEVER)
        np.maximum.at(last, day_of, mentions.at)
        age = (self.at - last) / DAY_MICROS
        # A text in a project that also names it is one touch of it.
        named, lying = (
            np.bincount(day_of, mentions.count * side, len(days))
            for side in (mentions.form != 0, mentions.form == 0)
        )
        touches = 1 + SAME_DAY_GAIN * np.log(np.maximum(named, lying))

        def faded(half_life: Floats | float, span: int) -> Floats:
            left = np.maximum(np.exp2(-age / half_life) - np.exp2(-span / half_life), 0)
            return np.bincount(row, touches * left, count).astype(np.float64)

        half_lives = np.array([_HALF_LIVES[kind] for kind in ENTITY_KINDS], np.float64)[self.kind]
        activity = faded(half_lives[row], _DAYS)
        closing = np.exp2(-(self.at - self.last) / DAY_MICROS / _CLOSED_HALF_LIFE)
        self._activity = np.where(self.is_closed, np.minimum(activity, 1) * closing, activity)
        known = faded(_PEOPLE_HALF_LIFE, _PEOPLE_DAYS)
        self._lingering = np.where(self.kind == _PERSON, _LINGERING * known / (known + 1), 0)
        self._days = np.bincount(row[age < _DAYS], minlength=count)

    @cached_property
    def _ranked(self) -> tuple[Integers, Floats, Floats]:
        """The rows on the map, the weightiest first, with their touches and the links among them."""
        rows = np.flatnonzero(self.is_topic)
        own = np.maximum(self._activity, self._lingering)
        rows = rows[np.argsort(-(own[rows] + 1e6 * self._is_pinned[rows]), kind="stable")[:_MOST_TOPICS]]
        together = self._together(rows)
        alone = np.maximum(together.diagonal().copy(), 1)
        np.fill_diagonal(together, 0)
        # A row lifts a column by as much as it outweighs it, times its share of the column's occasions.
        weight = _weight(self._activity[rows])
        carries = np.outer(self.kind[rows] == _PERSON, self.kind[rows] == _PROJECT)
        lead = np.maximum(weight[:, None] - weight, 0)
        lifts = np.where(carries, _PERSONS_LIFT, _LIFT) * lead * together / alone
        lift = np.where(self.is_closed[rows], 0, lifts.max(axis=0, initial=0))
        touches = np.maximum(self._activity[rows] + lift, self._lingering[rows])
        touches = np.round(np.where(self._is_pinned[rows], np.maximum(touches, _FOCUS), touches), 6)
        order = np.lexsort((-touches, ~self._is_pinned[rows]))
        order = order[touches[order] >= _BACKGROUND]
        links = together / np.sqrt(np.outer(alone + 1, alone + 1))  # once together is little proof
        return rows[order], touches[order], links[np.ix_(order, order)]

    def _together(self, rows: Integers) -> Floats:
        """On how many occasions, each a conversation's day, two topics both came up."""
        place = np.full(len(self.numbers), -1)
        place[rows] = np.arange(len(rows))
        mentions, chosen = self.mentions, np.flatnonzero(place[self.row] >= 0)
        day = mentions.at[chosen] // DAY_MICROS
        occasions, occasion = np.unique((day << 40) + (mentions.chat[chosen] >> 23), return_inverse=True)
        occasion -= max(len(occasions) - _MOST_OCCASIONS, 0)
        chosen, occasion = chosen[occasion >= 0], occasion[occasion >= 0]
        present = np.zeros((len(rows), _MOST_OCCASIONS), bool)
        present[place[self.row[chosen]], occasion] = True
        for at in np.flatnonzero(self.kind[rows] == _PROJECT):  # a lingering person's projects
            present[at, occasion[mentions.project[chosen] == self.numbers[rows[at]]]] = True
        bits = np.packbits(present, axis=1).view(np.uint64)
        return np.asarray(np.bitwise_count(bits[:, None] & bits).sum(axis=2), np.float64)

    @cached_property
    def zones(self) -> dict[int, Zone]:
        """By row, the weightiest first."""
        zones = {}
        room = {Zone.FOCUS: _MOST_IN_FOCUS, Zone.NEARBY: _MOST_NEARBY, Zone.BACKGROUND: _MOST_TOPICS}
        rows, weights, _ = self._ranked
        for row, touches in zip(rows.tolist(), weights.tolist(), strict=True):
            if self._is_pinned[row] or (touches >= _FOCUS and room[Zone.FOCUS] > 0):
                zones[row] = Zone.FOCUS
            else:
                zones[row] = Zone.NEARBY if touches >= _NEARBY and room[Zone.NEARBY] else Zone.BACKGROUND
            room[zones[row]] -= 1
        return zones

    @property
    def has_project_in_focus(self) -> bool:
        return any(zone is Zone.FOCUS and self.kind[row] == _PROJECT for row, zone in self.zones.items())

    @cached_property
    def topics(self) -> list[Topic]:
        rows, touches, links = self._ranked
        entities = self.names.entities(
            {
                int(self.numbers[row]): (ENTITY_KINDS[self.kind[row]], forms)
                for row, forms in self._forms(rows).items()
            }
        )
        named = [entities.get(number) for number in self.numbers[rows].tolist()]
        topics = []
        for place, (row, entity) in enumerate(zip(rows.tolist(), named, strict=True)):
            strongest = np.argsort(-links[place], kind="stable")[:_MOST_LINKS].tolist()
            linked = {
                other.id: round(float(links[place, at]), 3)
                for at in strongest
                if links[place, at] >= _WEAKEST_LINK and (other := named[at])
            }
            if entity:
                weight, last = round(float(_weight(touches)[place]), 3), from_micros(int(self.last[row]))
                days, pinned, closed = (
                    int(self._days[row]),
                    bool(self._is_pinned[row]),
                    bool(self.is_closed[row]),
                )
                topics.append(Topic(entity, self.zones[row], weight, last, days, pinned, closed, linked))
        return topics

    def _forms(self, rows: Integers) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {row: [] for row in rows.tolist()}
        chosen = np.isin(self.row, rows, kind="table") & (self.mentions.form != 0)
        forms, first = np.unique(self.mentions.form[chosen], return_index=True)
        for form, row in zip(forms.tolist(), self.row[chosen][first].tolist(), strict=True):
            found[row].append(form)
        return found

    def people(self) -> list[int]:
        rows = self._ranked[0]
        return list(self.numbers[rows[self.kind[rows] == _PERSON]].tolist())


def _weight(touches: Floats) -> Floats:
    return touches / (touches + _HALF_WEIGHT)

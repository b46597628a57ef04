"""Where the chats go that no source, name or person has placed. Those that have a place keep it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from mindgraph.distill.grouping.chats import Chat
from mindgraph.distill.grouping.linkage import Floats, link, unit
from mindgraph.distill.grouping.naming import Namer
from mindgraph.distill.grouping.terms import Terms, terms_of
from mindgraph.distill.grouping.themes import THEMES
from mindgraph.model.projects import Project
from mindgraph.store.sketches import Sketch

# All are cosines, or means of cosines.
_CHAT_RESEMBLES = 0.42  # a project's nearest chats
_GROUP_RESEMBLES = 0.32
_USES_NAME = 0.17  # added for a chat that has the project's name in it
_CLEAR_LEAD = 0.04  # over the next project
_LINKED = 0.2
_SHARED_NAME = 0.15  # added for two chats with a proper name in common
_NEAR_SUBJECT = 0.28  # the chats that mention a cluster's subject, for one that does not
_CHAT_FITS = 0.33  # a theme
_CHAT_LEANS = 0.2  # is enough with a lead over the next theme
_THEME_LEAD = 0.06
_GROUP_FITS = 0.27
_LARGE_GROUP_FITS = 0.17  # so many alike are no chance, and had better stay together
_MEMBER_FITS = 0.1
_STRAYS = 0.07  # a chat leaves a small group for a theme that fits it this much better

_NEAREST = 3
_SMALLEST = 3
_LARGE = 8
_FEW = 20
_MOST_NAMES = 128

Reader = Callable[[Collection[str]], Mapping[str, Chat]]


@dataclass
class Sorted:
    joined: dict[str, str] = field(default_factory=dict)  # a chat, and its project's id
    clusters: dict[str, list[str]] = field(default_factory=dict)  # a name, and the chats to go under it


def smallest_cluster(chats: int) -> int:
    """It grows with the history, so that 5,000 chats do not give hundreds of clusters."""
    return max(_SMALLEST, round(chats**0.6 / 6))


def sort_chats(
    sketches: Sequence[Sketch],
    projects: Mapping[str, Project],
    namer: Namer,
    read: Reader,
    is_known: Callable[[str], bool],
) -> Sorted:
    """`is_known` says whether a name leads to a project, which a group of any size may then join."""
    loose = [sketch for sketch in sketches if sketch.project is None and not sketch.is_certain]
    loose = _worth_weighing(loose, sketches, namer)
    if not loose:
        return Sorted()
    chats = read([sketch.id for sketch in loose])
    vectors, terms = _vectors(loose), [terms_of(chats.get(sketch.id, Chat("", []))) for sketch in loose]
    groups = link(np.hstack([vectors, _name_columns(terms)]), _LINKED)
    joined = _resembling(vectors, terms, groups, _members(sketches, projects))
    least = smallest_cluster(sum(not sketch.is_certain for sketch in sketches))

    def is_enough(name: str, size: int) -> bool:
        return size >= least or is_known(name)

    rest = [rows for group in groups if (rows := [row for row in group if row not in joined])]
    return Sorted(
        {loose[row].id: project for row, project in joined.items()},
        {
            name: [loose[row].id for row in rows]
            for name, rows in _clusters(vectors, terms, rest, namer, is_enough).items()
        },
    )


def name_project(members: Sequence[Sketch], namer: Namer, read: Reader) -> str | None:
    """For a project that came without a name. Failing all else, the title of its most typical chat."""
    chats = read([member.id for member in members])
    members = [member for member in members if member.id in chats]
    if not members:
        return None
    vectors, terms = _vectors(members), [terms_of(chats[member.id]) for member in members]
    typical = (chats[members[row].id] for row in np.argsort(-vectors @ vectors.mean(axis=0)))
    titles = (" ".join(chat.title.split())[:60] for chat in typical)
    return (
        namer.subject(vectors, terms)
        or _theme(namer, namer.fits(vectors, terms), _CHAT_FITS)
        or next((title for title in titles if terms_of(Chat(title, [])).words), None)
    )


def _vectors(sketches: Sequence[Sketch]) -> Floats:
    return unit([sketch.vector for sketch in sketches])


def _members(sketches: Sequence[Sketch], projects: Mapping[str, Project]) -> dict[Project, Floats]:
    """The chats by which each project is recognised."""
    members = defaultdict(list)
    for sketch in sketches:
        project = projects.get(sketch.project or "")
        # A theme's cluster is joined by fitting the theme, which cannot drift.
        if project and not (project.inferred and project.name in THEMES):
            members[project].append(sketch)
    # Guesses do not attract more guesses where there is something better to go by.
    return {
        project: _vectors([sketch for sketch in held if sketch.is_certain] or held)
        for project, held in members.items()
    }


def _resembling(
    vectors: Floats, terms: Sequence[Terms], groups: Sequence[list[int]], members: Mapping[Project, Floats]
) -> dict[int, str]:
    if not members:
        return {}
    keys = [project.id for project in members]
    scores = np.zeros((len(vectors), len(keys) + 1), np.float32)  # with a runner-up for a lone project
    for column, (project, held) in enumerate(members.items()):
        nearest = np.sort(vectors @ held.T, axis=1)[:, -max(_NEAREST, len(held) // 4) :].mean(axis=1)
        uses_name = np.array([project.name.casefold() in each.words for each in terms])
        scores[:, column] = nearest + _USES_NAME * uses_name
    joined = {}
    for rows in groups:
        shared = _leader(scores[rows].mean(axis=0), _GROUP_RESEMBLES) if len(rows) >= _SMALLEST else None
        for row in rows:
            leader = _leader(scores[row], _CHAT_RESEMBLES)
            if leader is None and shared is not None and scores[row, shared] >= _LINKED:
                leader = shared
            if leader is not None:
                joined[row] = keys[leader]
    return joined


def _leader(scores: Floats, least: float) -> int | None:
    second, first = np.sort(scores)[-2:]
    return int(scores.argmax()) if first >= max(least, second + _CLEAR_LEAD) else None


def _clusters(
    vectors: Floats,
    terms: Sequence[Terms],
    groups: Sequence[list[int]],
    namer: Namer,
    is_enough: Callable[[str, int], bool],
) -> dict[str, list[int]]:
    """Groups that come by the same name are one cluster."""
    fits = namer.fits(vectors, terms)
    named: dict[str, list[int]] = defaultdict(list)
    for rows in groups:
        if subject := namer.subject(vectors[rows], [terms[row] for row in rows]):
            core = [row for row in rows if subject.casefold() in terms[row].words]
            centre = unit(vectors[core].mean(axis=0))
            about = {*core, *(row for row in rows if vectors[row] @ centre >= _NEAR_SUBJECT)}
            if is_enough(subject, len(about)):
                named[subject] += sorted(about)
                rows = [row for row in rows if row not in about]
        least = _LARGE_GROUP_FITS if len(rows) >= _LARGE else _GROUP_FITS
        shared = _theme(namer, fits[rows], least) if len(rows) > 1 else None
        for row in rows:
            own = _own_theme(namer, fits[row])
            best = fits[row].max()
            least = max(_MEMBER_FITS, best / 3 if len(rows) >= _LARGE else best - _STRAYS)
            belongs = shared and fits[row, namer.themes.index(shared)] >= least
            if theme := shared if belongs else own:
                named[theme].append(row)
    return {name: rows for name, rows in named.items() if is_enough(name, len(rows))}


def _theme(namer: Namer, fits: Floats, least: float) -> str | None:
    mean = fits.mean(axis=0)
    return namer.themes[mean.argmax()] if mean.max() >= least else None


def _own_theme(namer: Namer, fits: Floats) -> str | None:
    second, first = np.sort(fits)[-2:]
    is_clear = first >= _CHAT_FITS or (first >= _CHAT_LEANS and first - second >= _THEME_LEAD)
    return namer.themes[fits.argmax()] if is_clear else None


def _worth_weighing(loose: Sequence[Sketch], sketches: Sequence[Sketch], namer: Namer) -> list[Sketch]:
    """One new chat changes nothing for the leftovers that are far from it and of another theme."""
    fresh = [sketch for sketch in sketches if sketch.is_fresh]
    if not (loose and 0 < len(fresh) <= _FEW):
        return list(loose)
    old, new = _vectors(loose), _vectors(fresh)
    themes, new_themes = (namer.likeness(vectors).argmax(axis=1) for vectors in (old, new))
    is_near = ((old @ new.T).max(axis=1) >= _LINKED / 2) | np.isin(themes, new_themes)
    return [sketch for sketch, near in zip(loose, is_near, strict=True) if near]


def _name_columns(terms: Sequence[Terms]) -> Floats:
    """More dimensions, in which the chats that share a recurring proper name lie closer."""
    counts = Counter(name for each in terms for name in sorted(each.names))
    recurring = [name for name, count in counts.most_common(_MOST_NAMES) if count >= _SMALLEST]
    return unit([[name in each.names for name in recurring] for each in terms]) * np.float32(
        _SHARED_NAME**0.5
    )

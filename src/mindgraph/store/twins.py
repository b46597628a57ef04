"""Which projects are one project, made on different machines. A pure function of their aliases."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

_REPOSITORY = ("remote:", "root:")
_FOLDER = ("folder:", "home:")
# In turn: the aliases that make two projects one, unless each of the two has an alias of the second sort.
# Two clients' `api` folders stay apart, just as they do when one machine meets both.
_RULES = (((*_REPOSITORY, "vendor:"), ()), (_FOLDER, _REPOSITORY), (("name:",), _FOLDER))


def find_twins(oldest_first: Sequence[str], aliases: Mapping[str, Collection[str]]) -> dict[str, str]:
    """Each project with the oldest of those that are the same, which may be itself."""
    age = {project: place for place, project in enumerate(oldest_first)}
    eldest = {project: project for project in oldest_first}
    known = {project: set(aliases.get(project, ())) for project in oldest_first}
    holders = defaultdict(list)
    for project in oldest_first:
        for alias in known[project]:
            holders[alias].append(project)
    shared = sorted(alias for alias, some in holders.items() if len(some) > 1)
    for uniting, parting in _RULES:
        for first, *others in (holders[alias] for alias in shared if alias.startswith(uniting)):
            for other in others:
                kept, gone = sorted((eldest[first], eldest[other]), key=age.__getitem__)
                if not all(any(alias.startswith(parting) for alias in known[p]) for p in (kept, gone)):
                    known[kept] |= known[gone]
                    eldest = {project: kept if into == gone else into for project, into in eldest.items()}
    return eldest

"""The scene's memories as rows of a list."""

import numpy as np
from numpy.typing import NDArray

from mindgraph_desktop.look.rows import Row
from mindgraph_desktop.state import State
from mindgraph_desktop.wording import dotted, short_day


def shown_rows(state: State, *, only_true: bool = False) -> NDArray[np.intp]:
    """The scene's rows that pass the filter and had been said by the chosen moment."""
    scene, chosen = state.scene, state.filter
    shown = scene.times <= (np.inf if state.moment is None else state.moment)
    if only_true:
        shown &= scene.end_times > _moment(state)
    for wanted, names, column in (
        (chosen.project, [project.id for project in scene.projects], scene.project),
        (chosen.kind, scene.kinds, scene.kind),
        (chosen.source, scene.sources, scene.source),
    ):
        if wanted is not None:
            shown &= np.isin(column, [number for number, name in enumerate(names) if name == wanted])
    return np.flatnonzero(shown)


def memory_row(state: State, memory: str, text: str) -> Row | None:
    scene = state.scene
    if (index := scene.row_of(memory)) is None:
        return None
    project, has_ended = scene.project_of(index), bool(scene.end_times[index] <= _moment(state))
    ending = scene.endings[scene.ending[index]].capitalize() if has_ended else None
    kind = scene.kinds[scene.kind[index]].capitalize()
    return Row(
        memory,
        text,
        dotted(ending, project.name, kind, short_day(float(scene.times[index]))),
        glyph="ring" if has_ended else "dot",
        colour=project.colour,
        is_marked=memory == state.selected,
        is_faded=has_ended,
    )


def _moment(state: State) -> float:
    return state.scene.at if state.moment is None else state.moment

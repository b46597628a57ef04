"""Which records make up a project: to export it alone, or to keep it out of sync."""

from mindgraph.engine.agents.memory_files import SOURCE as MEMORY_TOOL
from mindgraph.engine.visibility import lying_within
from mindgraph.model.ids import conversation_id
from mindgraph.store import Store
from mindgraph.store.memory_files import MemoryFiles
from mindgraph.store.purging import Reach
from mindgraph.store.selections import Selection, Selections
from mindgraph.store.topic_marks import TopicMarks
from mindgraph.store.walls import Walls

_DECIDED = ("project", "conversation", "memory", "handoff", "entry")


def project_alone(store: Store, project: str) -> Selection:
    """With the decisions that concern nothing else, and their undoing."""
    table = store.table(Selections)
    selection = table.in_projects([project])
    _add_files_and_topics(store, selection, selection["conversation"])
    ends: set[str | None] = {None}.union(*(selection[record_type] for record_type in _DECIDED))
    for key, step, target, other in table.decision_ends():
        if target in ends and other in ends:
            selection["decision"].add(key)
            ends.add(step)
    return selection


def all_that_betrays(store: Store, projects: set[str]) -> Selection:
    """All that a wall around these projects would withhold, and every decision about any of it."""
    table, walls = store.table(Selections), store.table(Walls)
    projects = projects | lying_within(projects, walls.folders())
    selection = table.in_projects(projects)
    betraying = walls.betraying(projects, [], [])
    for record_type, keys in table.among(betraying).items():
        selection[record_type] |= keys
    chats = selection["conversation"] | store.table(Reach).conversations_of(selection["message"])
    _add_files_and_topics(store, selection, chats)
    ends = set[str]().union(*(selection[record_type] for record_type in _DECIDED))
    selection["decision"] = {key for key, _, *own in table.decision_ends() if not ends.isdisjoint(own)}
    return selection


def _add_files_and_topics(store: Store, selection: Selection, chats: set[str]) -> None:
    files = store.table(MemoryFiles)
    selection["file"] = {
        files.key(file.path) for file in files.versions() if conversation_id(MEMORY_TOOL, file.note) in chats
    }
    selection["topic"] = set(map(store.table(TopicMarks).key, selection["project"]))

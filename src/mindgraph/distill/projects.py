"""Finding or making the project that a name, a vendor's id or a folder stands for."""

import re
import unicodedata

from mindgraph.distill.workspaces import Workspace
from mindgraph.model.conversations import ProjectHint
from mindgraph.store import Store

_UNNAMED = "Untitled project"
_PLACEHOLDER = re.compile(rf"{_UNNAMED}( \d+)?")
_GUESSED = "guessed-"  # before a name's alias: it was taken from the project's content


def name_alias(name: str) -> str:
    return "name:" + " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def find_project(store: Store, name: str) -> str | None:
    """By its id, its present name or any name that it has had."""
    projects = store.projects.all()
    if name in projects:
        return name
    alias = name_alias(name)
    named = next((project.id for project in projects.values() if name_alias(project.name) == alias), None)
    return named or store.projects.with_alias(alias)


def find_workspace(store: Store, workspace: Workspace) -> str | None:
    return next(filter(None, map(store.projects.with_alias, workspace.aliases)), None)


def project_working_in(store: Store, workspace: Workspace) -> str | None:
    """Its own, or else the namesake that has no folder yet, and takes this one with the first capture."""
    if project := find_workspace(store, workspace):
        return project
    namesake = find_project(store, workspace.name)
    return namesake if namesake and not _has_folder(store, namesake) else None


def _has_folder(store: Store, project: str) -> bool:
    return any(alias.startswith("folder:") for alias in store.projects.aliases(project))


def ensure_named(store: Store, name: str, *, inferred: bool = False) -> str:
    project = find_project(store, name)
    if project is None:
        return store.projects.create(" ".join(name.split()), [name_alias(name)], inferred=inferred)
    if not inferred:
        store.projects.confirm(project)
        if name != project:
            store.projects.add_aliases(project, [name_alias(name)])
    return project


def untitled_projects(store: Store) -> list[str]:
    return [key for key, project in store.projects.all().items() if _PLACEHOLDER.fullmatch(project.name)]


def give_guessed_name(store: Store, project: str, name: str) -> None:
    if project in untitled_projects(store):
        name = _free_name(store, name)
        store.projects.retitle(project, name)
        store.projects.add_aliases(project, [_GUESSED + name_alias(name)])


def given_names(store: Store) -> dict[str, list[str]]:
    """What a source or the person has called each project. Naming one of our own guesses proves nothing."""
    names = {}
    for key, project in store.projects.all().items():
        if not project.inferred:
            aliases = store.projects.aliases(key)
            known = {alias for alias in aliases if alias.startswith("name:")}
            if _GUESSED + name_alias(project.name) not in aliases:
                known.add(name_alias(project.name))
            plain = (alias.removeprefix("name:") for alias in sorted(known))
            names[key] = [name for name in plain if not name.startswith(_UNNAMED.casefold())]
    return names


def ensure_project(store: Store, hint: ProjectHint, workspace: Workspace | None) -> str | None:
    if workspace:
        return _ensure_workspace(store, workspace)
    if hint.vendor_id:
        return _ensure_vendor_project(store, f"vendor:{hint.vendor_id}", hint.name)
    if hint.name and hint.name.strip():
        return ensure_named(store, hint.name, inferred=hint.is_guess)
    return None


def _ensure_vendor_project(store: Store, alias: str, name: str | None) -> str:
    project = store.projects.with_alias(alias)
    name = " ".join((name or "").split())
    if project is None and not name:
        return store.projects.create(_free_name(store, _UNNAMED), [alias])
    if project is None:
        project = ensure_named(store, name)
        store.projects.add_aliases(project, [alias])
    elif name and not any(known.startswith("name:") for known in store.projects.aliases(project)):
        # One file of an export gave the id alone, and another now gives the name.
        name = name if find_project(store, name) == project else _free_name(store, name)
        store.projects.retitle(project, name)
        store.projects.add_aliases(project, [name_alias(name)])
    return project


def _ensure_workspace(store: Store, workspace: Workspace) -> str:
    project = find_workspace(store, workspace)
    if project is None:
        namesake = find_project(store, workspace.name)
        # A project known only by name is this one. One that has another folder is another client's.
        if namesake and _has_folder(store, namesake):
            name = _free_name(store, f"{workspace.name} ({workspace.parent or 'other'})")
            return store.projects.create(name, [*workspace.aliases, name_alias(name)])
        project = ensure_named(store, workspace.name)
    store.projects.add_aliases(project, workspace.aliases)
    return project


def _free_name(store: Store, wanted: str) -> str:
    name, number = wanted, 1
    while find_project(store, name):
        number += 1
        name = f"{wanted} {number}"
    return name

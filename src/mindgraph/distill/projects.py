"""Finding or making the project that a name, a vendor's id or a folder stands for."""

import unicodedata

from mindgraph.distill.workspaces import Workspace
from mindgraph.model.conversations import ProjectHint
from mindgraph.store import Store

UNNAMED = "Untitled project"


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


def ensure_named(store: Store, name: str, *, inferred: bool = False) -> str:
    project = find_project(store, name)
    if project is None:
        return store.projects.create(" ".join(name.split()), [name_alias(name)], inferred=inferred)
    if not inferred:
        store.projects.confirm(project)
    return project


def ensure_project(store: Store, hint: ProjectHint, workspace: Workspace | None) -> str | None:
    if workspace:
        return _ensure_workspace(store, workspace)
    if hint.vendor_id:
        return _ensure_vendor_project(store, f"vendor:{hint.vendor_id}", hint.name)
    return ensure_named(store, hint.name) if hint.name and hint.name.strip() else None


def _ensure_vendor_project(store: Store, alias: str, name: str | None) -> str:
    project = store.projects.with_alias(alias) or ensure_named(store, name or _free_name(store, UNNAMED))
    store.projects.add_aliases(project, [alias])
    return project


def _ensure_workspace(store: Store, workspace: Workspace) -> str:
    project = find_workspace(store, workspace)
    if project is None:
        namesake = find_project(store, workspace.name)
        # A project known only by name is this one. One that has another folder is another client's.
        if namesake and any(alias.startswith("folder:") for alias in store.projects.aliases(namesake)):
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

"""Pieces of SQL that keep a reading to what one caller may see. No one's text is written into them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

from mindgraph.model.sight import Sight
from mindgraph.model.times import to_micros

TYPED = "role IN ('user', 'note')"


@dataclass(frozen=True, slots=True)
class View:
    """Whose reading it is, when, and of what."""

    at: datetime
    sight: Sight
    project: str | None = None
    general_only: bool = False
    no_project: bool = False  # unlike `general_only`, without the chats that were grouped into projects

    @property
    def within(self) -> str:
        """A condition on what has a project and a scope."""
        if self.no_project:
            return "project IS NULL"
        return lies_in(self.project) if self.project else "scope IS NULL" if self.general_only else "true"


def numbers(values: Iterable[int]) -> str:
    """For after IN."""
    return f"(SELECT unnest({_numbers(values)}))"


def among(forms: Iterable[int]) -> str:
    """Whether a text holds one of these forms."""
    return f"list_has_any(forms, {_numbers(forms)})"


def _numbers(values: Iterable[int]) -> str:
    return f"'{[int(value) for value in values]}'::BIGINT[]"


def strings(values: Iterable[str]) -> str:
    """For after IN."""
    return f"(SELECT {_each(values)})"


def _each(values: Iterable[str]) -> str:
    """An imported id can be any text, so each travels in hexadecimal."""
    listed = ",".join(value.encode().hex() for value in values)
    return f"decode(unhex(unnest(string_split('{listed}', ','))))"


def lies_in(project: str) -> str:
    return "project = '" + project.replace("'", "''") + "'"


def entities_of_projects(projects: Mapping[str, int]) -> str:
    """Defines `entities`, which has the entity of each project."""
    entities = _numbers(projects.values())
    return f"entities AS (SELECT {_each(projects)} AS project, unnest({entities}) AS project_entity)"


def current(at: datetime) -> str:
    """A condition on `memories`."""
    moment = to_micros(at)
    return f"""valid_from <= {moment} AND (valid_to IS NULL OR valid_to > {moment})
        AND ending IS DISTINCT FROM 'forgotten'"""


def visible(sight: Sight) -> str:
    """A condition on `memories`."""
    if not sight.hidden_ids:
        return _in_open_project(sight)
    return f"{_in_open_project(sight)} AND id NOT IN {strings(sight.hidden_ids)}"


def _in_open_project(sight: Sight) -> str:
    hidden = sight.hidden_projects
    return f"(project IS NULL OR project NOT IN {strings(hidden)})" if hidden else "true"


def texts(sight: Sight, silenced: str, wanted: str) -> str:
    """Defines `texts`: the statements and typed messages that meet `wanted` and that the reader may see.

    The memories that meet `silenced` are left out like hidden ones, with the messages that stated them.
    """
    condition = f"{wanted} AND {_in_open_project(sight)}"
    if sight.hidden_ids:
        hidden = strings(sight.hidden_ids)
        condition += f" AND id NOT IN {hidden} AND chat NOT IN {hidden}"
    return f"""silenced AS MATERIALIZED (
            SELECT statement FROM members
            WHERE memory IN (SELECT id FROM memories WHERE ({silenced}) OR NOT ({visible(sight)}))),
        texts AS (
            SELECT said_at, chat, project, forms, false AS typed
            FROM (SELECT *, coalesce(conversation, id) AS chat FROM statements) s
            ANTI JOIN silenced ON statement = s.id WHERE {condition}
            UNION ALL SELECT said_at, chat, project, forms, true
            FROM (SELECT m.id, said_at, c.id AS chat, project, scope, forms
                  FROM messages m JOIN conversations c ON c.id = m.conversation
                  WHERE {TYPED} AND withdrawn_at IS NULL) m
            ANTI JOIN (SELECT message FROM citations SEMI JOIN silenced USING (statement)) ON message = m.id
            WHERE {condition})"""

"""Pieces of SQL that keep a reading to what one caller may see. Only ids and numbers are written into them."""

from collections.abc import Iterable

from mindgraph.model.sight import Sight

TYPED = "role IN ('user', 'note')"
CURRENT = "valid_from <= $1 AND (valid_to IS NULL OR valid_to > $1) AND ending IS DISTINCT FROM 'forgotten'"


def numbers(values: Iterable[int]) -> str:
    """For after IN."""
    return f"(SELECT unnest('{[int(value) for value in values]}'::BIGINT[]))"


def among(forms: Iterable[int]) -> str:
    """Whether a text holds one of these forms."""
    return f"list_has_any(forms, '{[int(form) for form in forms]}'::BIGINT[])"


def strings(values: Iterable[str]) -> str:
    """For after IN. An imported id can be any text, so each travels in hexadecimal."""
    listed = ",".join(value.encode().hex() for value in values)
    return f"(SELECT decode(unhex(unnest(string_split('{listed}', ',')))))"


def visible(sight: Sight) -> str:
    """A condition on `memories`."""
    conditions = ["true"]
    if sight.hidden_projects:
        conditions.append(f"(project IS NULL OR project NOT IN {strings(sight.hidden_projects)})")
    if sight.hidden_ids:
        hidden = strings(sight.hidden_ids)
        conditions.append(
            f"""id NOT IN (SELECT memory FROM members WHERE statement IN (
                    SELECT id FROM statements WHERE id IN {hidden} OR conversation IN {hidden}
                    UNION ALL SELECT statement FROM citations WHERE message IN {hidden}))"""
        )
    return " AND ".join(conditions)


def texts(sight: Sight, silenced: str, wanted: str) -> str:
    """Defines `texts`: the statements and typed messages that meet `wanted` and that the reader may see.

    The memories that meet `silenced` are left out like hidden ones, with the messages that stated them.
    """
    hidden = strings(sight.hidden_ids)
    seen = [f"(project IS NULL OR project NOT IN {strings(sight.hidden_projects)})"] * bool(
        sight.hidden_projects
    )
    seen += [f"id NOT IN {hidden} AND chat NOT IN {hidden}"] * bool(sight.hidden_ids)
    condition = " AND ".join([wanted, *seen])
    return f"""silenced AS MATERIALIZED (
            SELECT statement FROM members
            WHERE memory IN (SELECT id FROM memories WHERE ({silenced}) OR NOT ({visible(sight)}))),
        texts AS (
            SELECT said_at, chat, project, forms, false AS typed
            FROM (SELECT id, said_at, coalesce(conversation, id) AS chat, project, scope, forms FROM statements) s
            ANTI JOIN silenced ON statement = s.id WHERE {condition}
            UNION ALL SELECT said_at, chat, project, forms, true
            FROM (SELECT m.id, said_at, c.id AS chat, project, scope, forms
                  FROM messages m JOIN conversations c ON c.id = m.conversation
                  WHERE {TYPED} AND withdrawn_at IS NULL) m
            ANTI JOIN (SELECT message FROM citations SEMI JOIN silenced USING (statement)) ON message = m.id
            WHERE {condition})"""

"""`brief`, `portrait`, `topics` and `entities`."""

from collections.abc import Iterator

import click

from mindgraph.cli import describing
from mindgraph.cli.root import LIMIT, TIME, Json, Session, mindgraph, with_session
from mindgraph.cli.terminal import counted, one_line
from mindgraph.model.entities import EntityKind, Zone

_BUDGET = click.IntRange(500, 8000)
_as_of = click.option("--as-of", type=TIME, help="As it was at this time.")


@mindgraph.command()
@click.option("--project", help="This project's memories and the general ones alone.")
@_as_of
@click.option("--explain", is_flag=True, help="Say why each item was chosen.")
@click.option("--budget", type=_BUDGET, help="The most characters, this once.")
@click.option("--set-budget", type=_BUDGET, help="The most characters, from now on. 4,000 at first.")
@with_session
def brief(
    session: Session,
    project: str | None,
    as_of: str | None,
    explain: bool,
    budget: int | None,
    set_budget: int | None,
) -> None:
    """Print the briefing that a new agent session gets."""
    if set_budget:
        reply = session.call("briefing_budget", characters=set_budget)
        session.show(reply, lambda r: [f"Briefings now hold at most {r['characters']:,} characters."])
    else:
        session.show(
            session.call("brief", project=project, as_of=as_of, explain=explain, budget=budget), _briefing
        )


def _briefing(reply: Json) -> Iterator[str]:
    reasons = {item["line"]: item["reason"] for item in reply.get("reasons", [])}
    for line in reply["text"].split("\n"):
        yield line
        if line in reasons:
            yield f"    why: {reasons[line]}"


@mindgraph.command()
@click.option("--project", help="Lead with this project.")
@click.option("--budget", type=_BUDGET, help="The most characters. 3,000 by default.")
@with_session
def portrait(session: Session, project: str | None, budget: int | None) -> None:
    """Print your lasting facts and preferences, to paste into any chat tool."""
    session.show(session.call("portrait", project=project, budget=budget), lambda reply: [reply["text"]])


@mindgraph.group(invoke_without_command=True)
@_as_of
@with_session
def topics(session: Session, as_of: str | None) -> None:
    """Show the topic map, or pin or mute a topic."""
    if click.get_current_context().invoked_subcommand is None:
        session.show(session.call("topics", as_of=as_of), _map)


def _map(reply: Json) -> Iterator[str]:
    if not reply["topics"]:
        yield "No topic has come up lately."
    width = max((len(one_line(topic["name"], 40)) for topic in reply["topics"]), default=0)
    for zone in Zone:
        if within := [topic for topic in reply["topics"] if topic["zone"] == zone]:
            yield zone.title()
        for topic in within:
            links = ", ".join(one_line(link["name"], 40) for link in topic["links"][:3])
            notes = " · ".join(filter(None, ("pinned" if topic["pinned"] else "", links and f"with {links}")))
            name, day = one_line(topic["name"], 40), topic["last_touched"][:10]
            yield f"  {topic['weight']:.2f}  {name:{width}}  {topic['kind']:7}  {day}  {notes}".rstrip()


@topics.command()
@click.argument("name")
@click.option("--remove", is_flag=True, help="Unpin it.")
@with_session
def pin(session: Session, name: str, remove: bool) -> None:
    """Keep a topic in Focus."""
    reply = session.call("pin_topic", name=name, pinned=not remove)
    session.show(reply, lambda r: [f"{r['name']} is {'pinned' if r['pinned'] else 'not pinned'}."])


@topics.command()
@click.argument("name")
@click.option("--remove", is_flag=True, help="Unmute it.")
@with_session
def mute(session: Session, name: str, remove: bool) -> None:
    """Keep a topic off the map and out of briefings. Recall still finds it."""
    reply = session.call("mute_topic", name=name, muted=not remove)
    session.show(reply, lambda r: [f"{r['name']} is {'muted' if r['muted'] else 'not muted'}."])


@mindgraph.command()
@click.option("--kind", type=click.Choice([kind.value for kind in EntityKind]))
@click.option("--muted", is_flag=True, help="Only the muted ones.")
@_as_of
@click.option("--limit", type=LIMIT, default=50, show_default=True)
@with_session
def entities(session: Session, kind: str | None, muted: bool, as_of: str | None, limit: int) -> None:
    """List the people, projects, tools, places and pieces of work that you have named."""
    session.show(session.call("entities", kind=kind, only_muted=muted, as_of=as_of, limit=limit), _listing)


def _listing(reply: Json) -> Iterator[str]:
    for record in reply["entities"]:
        marks = (mark for mark in ("pinned", "muted") if record[mark])
        yield from _entry(record, counted(record["memories"], "memory", "memories"), *marks)
    if not reply["total"]:
        yield "There are none."
    elif more := reply["total"] - len(reply["entities"]):
        yield f"And {more:,} more: raise --limit."


def _entry(record: Json, *facts: str) -> Iterator[str]:
    aliases = record["aliases"] and f"also {', '.join(record['aliases'][:6])}"
    return describing.entry(record["id"], one_line(record["name"]), record["kind"], *facts, aliases)


@mindgraph.command()
@click.argument("name")
@_as_of
@click.option("--limit", type=LIMIT, default=50, show_default=True)
@with_session
def entity(session: Session, name: str, as_of: str | None, limit: int) -> None:
    """Show the memories about one entity, in the order in which they were said."""
    session.show(session.call("entity", name=name, as_of=as_of, limit=limit), _story)


def _story(reply: Json) -> Iterator[str]:
    yield from _entry(reply, counted(reply["total"], "memory", "memories"))
    yield ""
    if earlier := reply["total"] - len(reply["memories"]):
        yield f"({earlier:,} earlier: raise --limit)"
    for record in reply["memories"]:
        yield from describing.memory(record)

"""`remember`, `recall`, `show` and `conversations`."""

import json
import sys
from collections.abc import Callable, Iterator

import click

from mindgraph.cli import describing
from mindgraph.cli.describing_lessons import DESCRIBERS
from mindgraph.cli.root import LIMIT, TIME, Json, Session, mindgraph, with_session
from mindgraph.cli.terminal import complain, counted, one_line, warn
from mindgraph.model.errors import InvalidInputError, NotFoundError
from mindgraph.model.memories import Kind

_KINDS = click.Choice([kind.value for kind in Kind])


def _each(session: Session, given: str, field: str, options: Json, answer: Callable[[Json], None]) -> None:
    """Answer once, or with `-` once for each JSON line on stdin, whose keys go before the options."""
    if given != "-":
        answer(options | {field: given})
        return
    failed = False
    for number, line in enumerate(sys.stdin.buffer, 1):
        if not line.strip():
            continue
        try:
            asked = _parse(line, field)
            if "in" in asked:
                asked["scope"] = asked.pop("in")
            answer(options | {k: v for k, v in asked.items() if v is not None and k in (*options, field)})
        except (InvalidInputError, NotFoundError) as error:
            failed = True
            complain(f"line {number}: {error}")
            if session.as_json:  # one line out for each line in
                click.echo(json.dumps({"error": str(error)}))
    if failed:
        sys.exit(1)


def _parse(line: bytes, field: str) -> Json:
    try:
        asked = json.loads(line)
    except (ValueError, RecursionError):
        asked = None
    if not isinstance(asked, dict):
        raise InvalidInputError(f'it is not a JSON object: write one a line, such as {{"{field}": "…"}}')
    return asked


@mindgraph.command()
@click.argument("text")
@click.option("--project", help="The project in which it is true.")
@click.option("--kind", type=_KINDS, help="Told from the text by default.")
@click.option("--at", type=TIME, help="When it was said. Now by default.")
@click.option("--replaces", metavar="ID", help="A memory that it makes untrue.")
@with_session
def remember(session: Session, /, text: str, **options: str | None) -> None:
    """Store TEXT as a memory. With -, each JSON line on stdin."""
    _each(
        session, text, "text", options, lambda asked: session.show(session.call("remember", **asked), _stored)
    )


def _stored(record: Json) -> Iterator[str]:
    yield from describing.memory(record)
    for old in record["replaced"]:
        yield f"Replaces {describing.short(old['id'])}  {one_line(old['text'])}"


@mindgraph.command()
@click.argument("query")
@click.option("--project", help="Favour this project.")
@click.option("--as-of", type=TIME, help="What was true then.")
@click.option("--limit", type=LIMIT, default=10, show_default=True)
@click.option("--in", "scope", type=click.Choice(["all", "memories", "messages"]), default="all")
@click.option("--only-project", metavar="PROJECT", help="Nothing from outside this project.")
@click.option("--kind", type=_KINDS, help="Only memories of this kind.")
@click.option("--source", help="Only from this source, such as chatgpt.")
@click.option("--since", type=TIME, help="Only what was said from then on.")
@click.option("--until", type=TIME, help="Only what was said by then.")
@click.option("--rerank/--no-rerank", default=True, help="Reranking is slower and more exact.")
@with_session
def recall(session: Session, /, query: str, **options: str | int | None) -> None:
    """Search memories and messages. With -, for each JSON line on stdin."""
    warned: set[str] = set()

    def answer(asked: Json) -> None:
        reply = session.call("recall", **asked)
        for warning in set(reply.get("warnings", [])) - warned:
            warned.add(warning)
            warn(warning)
        session.show(reply, _results)

    _each(session, query, "query", options, answer)


def _results(reply: Json) -> Iterator[str]:
    if not reply["results"]:
        yield "Nothing found."
    for hit in reply["results"]:
        yield from describing.memory(hit) if hit["type"] == "memory" else describing.message(hit)


@mindgraph.command()
@click.argument("record_id", metavar="ID")
@with_session
def show(session: Session, record_id: str) -> None:
    """Anything that has an id, in full. The start of an id is enough."""
    record = session.call("show", id=record_id)
    session.show(record, DESCRIBERS.get(record["type"], describing.whole))


@mindgraph.command()
@click.argument("query", required=False)
@click.option("--project", help="Only in this project.")
@click.option("--source", help="Only from this source.")
@click.option("--limit", type=LIMIT, default=20, show_default=True)
@with_session
def conversations(session: Session, /, **options: str | int | None) -> None:
    """Find conversations, or list the latest. `show` reads one."""
    session.show(session.call("conversations", **options), _conversations)


def _conversations(reply: Json) -> Iterator[str]:
    if not reply["conversations"]:
        yield "Nothing found."
    for chat in reply["conversations"]:
        yield from describing.entry(
            chat["id"],
            one_line(chat["title"] or "Untitled"),
            chat["project"],
            chat["last_at"][:10],
            chat["source"],
            counted(chat["messages"], "message"),
            f"“{one_line(chat['match']['text'], 120)}”" if "match" in chat else None,
        )

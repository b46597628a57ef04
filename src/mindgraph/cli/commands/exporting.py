"""`export`."""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from mindgraph.cli.root import Json, Session, mindgraph, with_session
from mindgraph.cli.terminal import plain
from mindgraph.model.errors import MindGraphError
from mindgraph.model.private_files import replacing

_MARKUP = re.compile(r"([\\`*_\[\]<>#|~&!])")
# Valid in JSON, but a terminal would obey some and a reader of lines would split at others.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029]")


@mindgraph.command()
@click.option(
    "--format", "form", type=click.Choice(["jsonl", "markdown"]), default="jsonl", show_default=True
)
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Write here, not to stdout.")
@with_session
def export(session: Session, form: str, output: Path | None) -> None:
    """Write out everything, unencrypted. `import` reads the JSON Lines back."""
    records = session.client.stream("export")
    lines = (f"{line}\n".encode() for line in (_json_lines if form == "jsonl" else _markdown)(records))
    if output is None:
        sys.stdout.buffer.writelines(lines)
        sys.stdout.buffer.flush()
        return
    try:
        with replacing(output) as file:
            file.writelines(lines)
    except OSError as error:
        raise MindGraphError(f"cannot write {output} ({error.strerror}): choose another place") from None
    session.show({"path": str(output.absolute())}, lambda reply: [f"Wrote {reply['path']}."])


def _json_lines(records: Iterable[Json]) -> Iterator[str]:
    for record in records:
        yield _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(record, ensure_ascii=False))


def _markdown(records: Iterable[Json]) -> Iterator[str]:
    def inline(text: str) -> str:
        return _MARKUP.sub(r"\\\1", plain(" ".join(text.split())))

    memories: dict[str, list[str]] = defaultdict(list)
    yield "# Conversations"
    for record in records:
        if record["type"] == "conversation":
            yield f"\n## {inline(record['title'] or 'Untitled')}\n"
            yield inline(", ".join(filter(None, (record["source"], record["project"]))))
        elif record["type"] == "message":
            fence = "`" * max(3, max(map(len, re.findall("`+", record["text"])), default=0) + 1)
            yield f"\n**{inline(record.get('speaker') or record['role'])}**, {record['at']}\n"
            yield f"{fence}text\n{plain(record['text'])}\n{fence}"
        elif record["type"] == "memory":
            end = f" to {record['valid_to'][:10]}, {record['ending']}" if record["valid_to"] else ""
            line = f"- {record['valid_from'][:10]}{end}: {inline(record['text'])} ({record['kind']})"
            memories[record["project"] or "General"].append(line)
    yield "\n# Memories"
    for project, lines in sorted(memories.items()):
        yield f"\n## {inline(project)}\n"
        yield from lines

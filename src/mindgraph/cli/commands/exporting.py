"""`export`."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from mindgraph.cli.markdown import markdown
from mindgraph.cli.root import Json, Session, mindgraph, with_session
from mindgraph.model.errors import MindGraphError
from mindgraph.model.private_files import replacing

# Valid in JSON, but a terminal would obey some and a reader of lines would split at others.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029]")


@mindgraph.command()
@click.option(
    "--format", "form", type=click.Choice(["jsonl", "markdown"]), default="jsonl", show_default=True
)
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Write here, not to stdout.")
@click.option("--project", help="Only this project.")
@with_session
def export(session: Session, form: str, output: Path | None, project: str | None) -> None:
    """Write out everything or one project, unencrypted. `import` reads the JSON Lines back."""
    records = session.client.stream("export", project=project)
    lines = (f"{line}\n".encode() for line in (_json_lines if form == "jsonl" else markdown)(records))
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

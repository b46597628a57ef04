"""Writes docs/commands.md from the command line itself. A test fails when the page is stale."""

from collections.abc import Iterator
from pathlib import Path

import click

from mindgraph.cli import command_line

PAGE = Path(__file__).with_name("commands.md")

_HEAD = """# Commands

<!-- Written by `uv run python docs/generate_commands.py`. -->

`mindgraph` alone opens the window. Every command also takes `--profile NAME`, and `--json`, which
prints JSON alone on stdout. Progress and warnings go to stderr. Exit 0 is success, 1 a failure with one
line that names the cause, and 2 a wrong call. Times are ISO 8601, in UTC unless they name a zone. A date
alone means the start of that day, or its end for `--as-of` and `--until`.

| Variable | Meaning | Default |
|---|---|---|
| `MINDGRAPH_HOME` | data folder | the system's user data folder |
| `MINDGRAPH_PROFILE` | profile | `default`, made on first use |
| `MINDGRAPH_MODELS` | where models are kept or downloaded to | the system's user cache folder |
| `MINDGRAPH_PASSPHRASE` | wraps a new profile's secret where there is no keyring | unset |

| Command | Does | Options |
|---|---|---|
"""


def _rows(group: click.Group, parent: click.Context) -> Iterator[str]:
    for name, command in sorted(group.commands.items()):
        if command.hidden:
            continue
        context = click.Context(command, parent, name)
        if not isinstance(command, click.Group) or command.invoke_without_command:
            arguments = [p.make_metavar(context) for p in command.params if isinstance(p, click.Argument)]
            usage = " ".join([context.command_path.removeprefix("mindgraph "), *arguments])
            options = [
                f"`{record[0]}` {record[1]}".strip()
                for option in command.params
                if isinstance(option, click.Option) and option.expose_value
                if (record := option.get_help_record(context))
            ]
            cells = (f"`{usage}`", " ".join((command.help or "").split()), "<br>".join(options))
            yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"
        if isinstance(command, click.Group):
            yield from _rows(command, context)


def page() -> str:
    root = command_line()
    return _HEAD + "".join(_rows(root, click.Context(root, info_name="mindgraph")))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")

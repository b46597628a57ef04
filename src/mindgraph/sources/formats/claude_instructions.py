"""CLAUDE.md: a person's standing instructions, for one project or for all."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from mindgraph.model.conversations import ProjectHint
from mindgraph.sources.documents import Part, document, place_of, statements
from mindgraph.sources.fields import as_time
from mindgraph.sources.files import Findings, Format, SourceFile
from mindgraph.sources.formats.claude_code_memory import SOURCE
from mindgraph.sources.formats.notes import is_markdown
from mindgraph.sources.markdown import fenced_lines, front_matter
from mindgraph.sources.text import valid_unicode
from mindgraph.sources.tool_folders import claude_code_folder, small_text

_NAMES = ("claude.md", "claude.local.md")
_INCLUDE = re.compile(r"(?<!\S)@([\w~./\\:-]{0,500}\w)")
_ONLY_INCLUDE = re.compile(r"^[ \t]*+(?:[-*] )?@\S++[ \t]*+$", re.MULTILINE)
_INCLUDE_DEPTH = 5
_MOST_INCLUDES = 100


def _read(file: SourceFile) -> Findings:
    parts = list(_with_includes(file, file.text(), file.on_disk, depth=0))
    times = [as_time(stamp[1]) for stamp in file.companions.values() if stamp]
    modified = max([file.modified, *filter(None, times)])
    yield document(
        SOURCE, place_of(file), parts, title=file.path.name, modified=modified, project=_project(file)
    )


def _with_includes(file: SourceFile, text: str, path: Path | None, depth: int) -> Iterator[Part]:
    body = front_matter(text)[1]
    yield from statements(_ONLY_INCLUDE.sub("", body))
    if not path or depth == _INCLUDE_DEPTH:
        return
    for name in (
        name for line, fenced in fenced_lines(body) if not fenced for name in _INCLUDE.findall(line)
    ):
        included = Path(os.path.realpath(path.parent / os.path.expanduser(name)))  # noqa: PTH111 (never raises)
        # Only Markdown: a cloned repository's file could name any other, such as a key.
        if not is_markdown(included) or file.options.excluded(included):
            continue
        if str(included) not in file.companions and len(file.companions) < _MOST_INCLUDES:
            file.depends_on(included)
            yield from _with_includes(file, small_text(included), included, depth + 1)


def _project(file: SourceFile) -> ProjectHint | None:
    folder = file.path.parent
    if folder == claude_code_folder():
        return None
    if folder.name == ".claude":
        if file.has(folder / "projects"):  # a copy of someone's own settings folder
            return None
        folder = folder.parent
    if not file.on_disk:
        return ProjectHint(name=folder.name) if folder.name else None
    return None if folder == Path.home() else ProjectHint(folder=valid_unicode(str(folder)))


FORMAT = Format("claude-instructions", lambda file: file.path.name.lower() in _NAMES and file.is_text, _read)

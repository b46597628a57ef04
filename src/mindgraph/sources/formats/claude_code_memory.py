"""Claude Code's auto memory: an index named MEMORY.md, and a file for each topic."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mindgraph.model.conversations import ProjectHint, Role
from mindgraph.model.memories import Kind
from mindgraph.sources import limits
from mindgraph.sources.documents import Part, document, passages, place_of, statements
from mindgraph.sources.fields import as_text
from mindgraph.sources.files import Findings, Format, SourceFile
from mindgraph.sources.formats.notes import is_markdown
from mindgraph.sources.markdown import front_matter
from mindgraph.sources.slugs import folder_of
from mindgraph.sources.text import tidy, valid_unicode
from mindgraph.sources.tool_folders import claude_code_memory_folder

SOURCE = "claude-code-memory"

_INDEX = "MEMORY.md"
_KINDS = {"user": Kind.FACT, "feedback": Kind.PREFERENCE, "project": None, "reference": Kind.FACT}
_INDEX_LINE = re.compile(r"\[([^\]]*)\]\(([^)]+\.md)\)[\s—–:-]*(.*)")
_REASONS = re.compile(r"^\**(?:Why|How to apply):", re.MULTILINE)
_MOST_STATEMENTS = 6  # a topic with more is an essay, for which its description stands
_CWD = re.compile(rb'"cwd": ?("(?:[^"\\]|\\.)*+")')


def _recognises(file: SourceFile) -> bool:
    if not file.is_text or file.outline:
        return False
    fields, _ = front_matter(file.head)
    if fields.get("type") in _KINDS and (
        {"name", "description"} <= fields.keys() or "originSessionId" in fields
    ):
        return True
    folder = file.path.parent
    return is_markdown(file.path) and (
        file.path.name == _INDEX
        or (
            folder.name == "memory"
            and (
                folder.parent.parent.name == "projects"
                or folder.parent.name == ".claude"
                or file.has(folder / _INDEX)
            )
        )
        or folder == claude_code_memory_folder()
    )


def _read(file: SourceFile) -> Findings:
    fields, body = front_matter(file.text())
    parts = _topic(fields, body) if fields else _index(file, body)
    title = fields.get("name") or file.path.stem
    yield document(SOURCE, place_of(file), parts, title=title, modified=file.modified, project=_project(file))


def _topic(fields: dict[str, str], body: str) -> Iterator[Part]:
    """A topic leads with its rule or fact. The reasons after it stay searchable, but are no memories."""
    kind = _KINDS.get(fields.get("type", ""))
    description = tidy(fields.get("description", ""))
    reasons = _REASONS.search(body)
    lead, rest = (body[: reasons.start()], body[reasons.start() :]) if reasons else (body, "")
    parts = list(statements(lead, kind))
    if description and not 0 < sum(part.role == Role.SAVED for part in parts) <= _MOST_STATEMENTS:
        yield Part(description, Role.SAVED, kind)
        yield from passages(lead)
    else:
        yield from parts
        yield from passages(description, distilled=True)
    yield from passages(rest, distilled=True)


def _index(file: SourceFile, body: str) -> Iterator[Part]:
    for part in statements(body):
        if link := _INDEX_LINE.search(part.text):
            title, target, summary = link.groups()
            if link.start() and not part.text[: link.start()].rstrip().endswith(":"):
                yield part  # a sentence that happens to hold a link
                continue
            text = summary if title.endswith(".md") else ": ".join(filter(None, (title, summary)))
            # The topic's own file says it better, if it is there.
            if text and (not summary or file.has(file.path.parent / target)):
                yield Part(text, Role.NOTE, distilled=True)
            elif text:
                yield replace(part, text=text)
        else:
            yield part


def _project(file: SourceFile) -> ProjectHint | None:
    home = next((folder.parent for folder in file.path.parents[:3] if folder.name == "memory"), None)
    if home is None:
        return None
    if home.name == ".claude":  # kept in a repository, or for all projects
        is_global = not file.on_disk or home.parent == Path.home()
        return None if is_global else ProjectHint(folder=valid_unicode(str(home.parent)))
    folder = _transcripts_folder(Path(home)) if file.on_disk else None
    if not folder and home.parent.name == "projects":  # transcripts are purged after 30 days
        folder = folder_of(home.name)
        if not folder:
            slug = valid_unicode(home.name)
            return ProjectHint(name=slug.strip("-") or None, vendor_id=slug)
    return ProjectHint(folder=folder) if folder else None


def _transcripts_folder(project: Path) -> str | None:
    for transcript in sorted(project.glob("*.jsonl")):
        with suppress(OSError, ValueError):
            if transcript.is_file():
                with transcript.open("rb") as stream:
                    if found := _CWD.search(stream.read(limits.MB)):
                        return as_text(json.loads(found[1]))
    return None


FORMAT = Format(SOURCE, _recognises, _read)

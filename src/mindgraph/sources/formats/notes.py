"""Plain Markdown notes. Any text passes for Markdown, so this one format goes by the file's ending."""

import re
from pathlib import PurePath

from mindgraph.model.conversations import ProjectHint
from mindgraph.sources.documents import document, passages, place_of
from mindgraph.sources.fields import as_time
from mindgraph.sources.files import Findings, Format, SourceFile
from mindgraph.sources.markdown import front_matter

SOURCE = "notes"

# Markdown in these is a tool's prompts and plans, or a chat's attachments.
_TOOL_FOLDERS = frozenset({".claude", ".codex", ".gemini", ".cursor", "workspaceStorage", "Takeout"})
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def is_markdown(path: PurePath) -> bool:
    return path.suffix.lower() in (".md", ".markdown", ".mdx")


def _recognises(file: SourceFile) -> bool:
    return file.options.notes and is_markdown(file.path) and file.is_text and not _is_someone_elses(file)


def _is_someone_elses(file: SourceFile) -> bool:
    return (
        not _TOOL_FOLDERS.isdisjoint(file.path.parts)
        or any(
            file.has(folder / "chat.html") and file.has(folder / "user.json")  # a ChatGPT export
            for folder in file.path.parents[:3]
        )
    )


def _read(file: SourceFile) -> Findings:
    fields, body = front_matter(file.text())
    heading = re.match(r"\s*# (.+)", body)
    day = _DAY.search(file.path.stem)
    project = fields.get("project", "").strip("[]\"' ")
    yield document(
        SOURCE,
        place_of(file),
        passages(body),
        title=fields.get("title") or (heading[1].strip() if heading else file.path.stem),
        modified=file.modified,
        # Copying a folder resets every file's time, so a dated note keeps its own.
        written=as_time(fields.get("date")) or as_time(day and day[0]),
        project=ProjectHint(name=project) if project else None,
    )


FORMAT = Format(SOURCE, _recognises, _read)

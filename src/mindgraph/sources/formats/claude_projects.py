"""Claude.ai's projects: the person's instructions, and the files they uploaded."""

from mindgraph.model.conversations import ProjectHint
from mindgraph.sources.documents import document, passages, statements, whole_passages
from mindgraph.sources.fields import as_id, as_objects, as_text, as_time
from mindgraph.sources.files import Findings, Format, SourceFile
from mindgraph.sources.findings import Problem, Tally
from mindgraph.sources.formats.claude import SOURCE
from mindgraph.sources.json_records import json_records
from mindgraph.sources.text import tidy


def _recognises(file: SourceFile) -> bool:
    return file.has_keys("uuid", "prompt_template") or file.has_keys("uuid", "name", "docs")


def _read(file: SourceFile) -> Findings:
    for number, record in enumerate(json_records(file, "uuid"), 1):
        if isinstance(record, Problem):
            yield record
            continue
        uuid, name = as_id(record.get("uuid")), tidy(as_text(record.get("name")))
        if not uuid and not name:
            yield file.problem(f"project {number} has neither an id nor a name")
        elif record.get("is_starter_project"):
            yield Tally("example projects")
        else:
            parts = [*statements(as_text(record.get("prompt_template")))]
            parts += passages(as_text(record.get("description")))
            for upload in as_objects(record.get("docs")):
                parts += whole_passages(as_text(upload.get("content")))
            yield document(
                SOURCE,
                f"project/{uuid or name}",
                parts,
                title=f"{name or 'Project'}: instructions and files",
                modified=as_time(record.get("updated_at"))
                or as_time(record.get("created_at"))
                or file.modified,
                project=ProjectHint(name or None, uuid or None),
            )


FORMAT = Format("claude-projects", _recognises, _read)

"""Claude.ai's memories: a summary of the person, one for each project, and memory files."""

from mindgraph.model.conversations import ProjectHint
from mindgraph.sources.documents import document, statements
from mindgraph.sources.fields import UUID, as_id, as_object, as_objects, as_text, as_time
from mindgraph.sources.files import Findings, Format, SourceFile
from mindgraph.sources.findings import Problem
from mindgraph.sources.formats.claude import SOURCE
from mindgraph.sources.json_records import json_records
from mindgraph.sources.markdown import front_matter

_KEYS = ("conversations_memory", "project_memories", "memory_files")


def _read(file: SourceFile) -> Findings:
    for record in json_records(file, _KEYS[0]):
        if isinstance(record, Problem):
            yield record
            continue
        account = f"memory/{as_id(record.get('account_uuid'))}"
        modified = as_time(record.get("updated_at")) or file.modified
        if isinstance(summary := record.get("conversations_memory"), str):
            parts = statements(as_text(summary))
            yield document(SOURCE, account, parts, title="Claude memory", modified=modified)
        for uuid, text in as_object(record.get("project_memories")).items():
            yield document(
                SOURCE,
                f"project-memory/{uuid}",
                statements(as_text(text)),
                title="Claude project memory",
                modified=modified,
                project=ProjectHint(vendor_id=as_text(uuid)),
            )
        for entry in as_objects(record.get("memory_files")):
            path, content = as_text(entry.get("path")), as_text(entry.get("content"))
            project = UUID.search(path) if "projects/" in path else None
            yield document(
                SOURCE,
                f"{account}/{path or content}",
                statements(front_matter(content)[1]),
                title=f"Claude memory {path}".strip(),
                modified=as_time(entry.get("updated_at")) or modified,
                project=ProjectHint(vendor_id=project[0]) if project else None,
            )


FORMAT = Format("claude-memories", lambda file: any(map(file.has_keys, _KEYS)), _read)

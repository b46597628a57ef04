"""The invented history behind `mindgraph demo`. Its dates count back from today, so it never grows old.

After the first line and an optional `project: NAME`, `== DAYS AGO | SOURCE | TITLE` opens a
conversation, and each line after `U ` or `A ` is a turn.
"""

import re
from datetime import timedelta

from mindgraph.model.conversations import Conversation, Message, ProjectHint, Role
from mindgraph.model.ids import conversation_id, unnamed_message_id
from mindgraph.model.times import now
from mindgraph.sources.files import Findings, Format, SourceFile

_FIRST_LINE = "# An invented history for the MindGraph demo"
_ROLES = {"U ": Role.USER, "A ": Role.ASSISTANT}


def _read(file: SourceFile) -> Findings:
    head, *chats = re.split(r"^== ", file.text(), flags=re.MULTILINE)
    project = re.search(r"^project: (.+)", head, re.MULTILINE)
    hint = ProjectHint(name=project[1].strip()) if project else None
    start = now() - timedelta(hours=3)
    for number, chat in enumerate(chats):
        opening, *lines = chat.split("\n")
        days, source, title = (part.strip() for part in opening.split("|", 2))
        key = conversation_id("demo", f"{head}/{opening}")
        began = start - timedelta(days=int(days)) + timedelta(minutes=5 * number)
        messages = [
            Message(
                unnamed_message_id(key, position, line),
                key,
                _ROLES[line[:2]],
                line[2:].strip().replace("\\n", "\n"),
                began + timedelta(seconds=20 * position),
            )
            for position, line in enumerate(lines)
            if line[:2] in _ROLES
        ]
        yield Conversation(key, source, title, hint, messages)


FORMAT = Format("demo", lambda file: file.head.startswith(_FIRST_LINE), _read)

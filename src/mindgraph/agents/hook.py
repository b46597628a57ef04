"""`mindgraph-hook`: hands one Claude Code event to the owner, and prints what the model is to be told.

It runs at every turn of every agent, so it imports little, and late. Whatever happens, it exits 0 in
time and prints nothing else. An argument `NAME=VALUE` stands for an environment variable, since hook
settings cannot give those.
"""

import _socket
import _thread
import json
import os
import sys
import time
from typing import TYPE_CHECKING, Any, NoReturn

from mindgraph.client.hook_events import (
    ANSWERED,
    CAPTURED,
    PROMPT_EVENT,
    PROMPT_VARIABLE,
    SCRIPTED_VARIABLE,
    SECONDS_TO_CAPTURE,
)

if TYPE_CHECKING:
    from mindgraph.model.places import Profile

_SECONDS_TO_READ = 3
_SECONDS_TO_HAND_OVER = 0.6  # Claude Code gives all SessionEnd hooks 1.5 s, and the spool needs its share
_LARGEST_EVENT = 64 * 1024 * 1024
_LONGEST_TEXT = 100_000  # at 12 bytes for an escaped character, three of them stay under the owner's limit
_LONGEST_FIELD = 4_096
_TEXTS = ("prompt", "last_assistant_message", "compact_summary")
_FIELDS = (
    *("hook_event_name", "session_id", "transcript_path", "cwd", "source"),
    *("agent_id", "agent_type", "agent_transcript_path", "task_subject", "teammate_name"),
)

_deadline = time.monotonic() + _SECONDS_TO_READ


def main() -> NoReturn:
    try:
        _thread.start_new_thread(_leave_at_deadline, ())
        for name, _, value in (argument.partition("=") for argument in sys.argv[1:]):
            if name and value:
                os.environ[name] = value
        _handle(_read_event())
    finally:
        os._exit(0)


def _leave_at_deadline() -> None:
    while time.monotonic() < _deadline:
        time.sleep(0.1)
    os._exit(0)


def _read_event() -> dict[str, Any]:
    """Only the fields that the owner uses, so that no more than those can reach the spool."""
    given = json.loads(sys.stdin.buffer.read(_LARGEST_EVENT).decode("utf-8-sig", "replace"), strict=False)
    longest = dict.fromkeys(_FIELDS, _LONGEST_FIELD) | dict.fromkeys(_TEXTS, _LONGEST_TEXT)
    event: dict[str, Any] = {
        name: given[name][:length] for name, length in longest.items() if isinstance(given.get(name), str)
    }
    # `cwd` follows the agent's `cd`, which must not carry it behind another project's wall.
    event["cwd"] = os.environ.get("CLAUDE_PROJECT_DIR") or event.get("cwd", "")
    return event | {"scripted": os.environ.get(SCRIPTED_VARIABLE) == "1"}


def _handle(event: dict[str, Any]) -> None:
    global _deadline
    name = event["hook_event_name"]
    _deadline = time.monotonic() + ANSWERED.get(name, SECONDS_TO_CAPTURE)
    from mindgraph.model.places import Profile

    if name in CAPTURED:
        _capture(Profile.named(), event)
    elif name in ANSWERED and (name != PROMPT_EVENT or os.environ.get(PROMPT_VARIABLE) == "1"):
        _answer(Profile.named(), name, event)


def _answer(profile: "Profile", name: str, event: dict[str, Any]) -> None:
    from mindgraph.client.calls import Client

    if text := Client(profile).call("hook", event=event)["context"]:
        output = {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}
        sys.stdout.buffer.write(json.dumps(output).encode() + b"\n")
        sys.stdout.buffer.flush()


def _capture(profile: "Profile", event: dict[str, Any]) -> None:
    from mindgraph.model.requests import new_request_id

    request_id = new_request_id()
    try:
        if _hand_over(profile, request_id, event):
            return
    except OSError:
        pass
    from mindgraph.client.spool import Spool

    Spool(profile).put(request_id, json.dumps(event))
    from mindgraph.client.starting import start_owner_soon

    start_owner_soon(profile)


def _hand_over(profile: "Profile", request_id: str, event: dict[str, Any]) -> bool:
    """Whether the owner has the event on disk. Written by hand: `http.client` costs two Python starts."""
    from mindgraph.client.address import HOST, Address
    from mindgraph.client.locking import is_held
    from mindgraph.model.requests import REQUEST_HEADER

    address = Address.read(profile) if is_held(profile.lock) else None
    if address is None:
        return False
    body = json.dumps({"event": event}).encode()
    head = (
        f"POST /call/hook HTTP/1.1\r\nHost: {HOST}:{address.port}\r\n"
        f"Authorization: Bearer {address.token}\r\n{REQUEST_HEADER}: {request_id}\r\n"
        f"Content-Length: {len(body)}\r\nConnection: close\r\n\r\n"
    )
    connection = _socket.socket()
    connection.settimeout(_SECONDS_TO_HAND_OVER)
    connection.connect((HOST.encode(), address.port))  # as text, the host would load the IDNA codec
    connection.sendall(head.encode() + body)
    return connection.recv(4096).startswith(b"HTTP/1.1 200")


if __name__ == "__main__":
    main()

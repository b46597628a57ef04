"""The owner's log. It says what failed and where, and never with what: values may be a person's text."""

import faulthandler
import logging
import traceback
from pathlib import Path

_LARGEST = 1_000_000


class _Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # Our own messages are fixed sentences. Other libraries' may have a request written into them.
        said = record.msg if record.name.startswith("mindgraph") else f"line {record.lineno}"
        lines = [f"{self.formatTime(record)} {record.levelname} {record.name}: {said}"]
        error = record.exc_info[1] if record.exc_info else None
        while error:
            lines += ["".join(traceback.format_tb(error.__traceback__)).rstrip(), type(error).__qualname__]
            error = error.__cause__
        return "\n".join(lines)


def log_to(path: Path) -> None:
    is_large = path.exists() and path.stat().st_size > _LARGEST
    file = path.open("w" if is_large else "a", encoding="utf-8")
    handler = logging.StreamHandler(file)
    handler.setFormatter(_Discreet())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    faulthandler.enable(file)

"""Writing to the terminal. Stored text is shown, never obeyed: its control characters are replaced."""

import re
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from mindgraph.client import Client

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_QUIET_SECONDS = 1.0  # what is over sooner needs no bar


def plain(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str, longest: int = 300) -> str:
    line = " ".join(text.split())
    return line if len(line) <= longest else line[:longest].rstrip() + "…"


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def say(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(plain(line))


def warn(text: str) -> None:
    click.echo(plain(text), err=True)


def complain(text: str) -> None:
    warn(f"mindgraph: {one_line(text, 2000)}")


class Meter:
    """One progress bar on stderr. Where that is no terminal, a line as each long phase begins."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._lock = threading.Lock()
        self._started_at = time.monotonic()
        self._label: str | None = None
        self._bar: Any = None
        self._downloading = self._listening = False

    def update(self, label: str, done: int, total: int) -> None:
        if not self._downloading:
            self._draw(label, done, total)

    def close(self) -> None:
        with self._lock:
            self._clear()

    @contextmanager
    def showing_downloads(self) -> Iterator[None]:
        timer = threading.Timer(_QUIET_SECONDS, self.follow_downloads)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            self.close()

    def follow_downloads(self) -> None:
        if not self._listening:
            self._listening = True
            threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        for event in self._client.events(start=False):
            if event["type"] == "download":
                self._downloading = event["done"] < event["total"]
                self._draw(
                    f"Downloading {event['model']}, {event['total'] // 10**6} MB",
                    event["done"],
                    event["total"],
                )
        self._listening = self._downloading = False

    def _draw(self, label: str, done: int, total: int) -> None:
        is_terminal = sys.stderr.isatty()
        if not is_terminal and time.monotonic() < self._started_at + 3 * _QUIET_SECONDS:
            return
        with self._lock:
            if label != self._label:
                self._clear()
                self._label = label
                if is_terminal:
                    from tqdm import tqdm

                    shape = "{desc} {percentage:3.0f}%|{bar}| {remaining} left"
                    self._bar = tqdm(
                        desc=label, total=total or 1, initial=done, leave=False, bar_format=shape
                    )
                else:
                    warn(f"{label}…")
            if self._bar is not None:
                self._bar.total = max(total, 1)
                self._bar.update(done - self._bar.n)

    def _clear(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = self._label = None

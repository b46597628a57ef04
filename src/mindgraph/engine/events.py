"""Change events, for windows and progress bars. Each is a JSON object with a `type`."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

Listener = Callable[[dict[str, Any]], None]


class Events:
    def __init__(self) -> None:
        self._listeners: list[Listener] = []
        self._lock = threading.Lock()

    @property
    def has_listeners(self) -> bool:
        return bool(self._listeners)

    @contextmanager
    def listening(self, listener: Listener) -> Iterator[None]:
        """The listener is called on the publisher's thread, and must not block."""
        with self._lock:
            self._listeners = [*self._listeners, listener]
        try:
            yield
        finally:
            with self._lock:
                self._listeners = [other for other in self._listeners if other is not listener]

    def publish(self, event_type: str, /, **fields: Any) -> None:
        for listener in self._listeners:
            listener({"type": event_type, **fields})

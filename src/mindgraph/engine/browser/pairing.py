"""The browsers that may send chats, and the codes that let a new one in."""

import hashlib
import hmac
import secrets
import threading
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from mindgraph.engine.events import Events
from mindgraph.engine.writer import Writer
from mindgraph.model.errors import InvalidInputError, NotFoundError
from mindgraph.model.times import format_time, now, parse_time
from mindgraph.store import Store
from mindgraph.vault.envelopes import new_envelope_key

_SITES = {"chatgpt": "ChatGPT", "claude": "Claude", "gemini": "Gemini"}
_KEY = "browser_key"
_CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # none that is taken for another
_CODE_LENGTH = 8
_CODE_LIFE = timedelta(minutes=10)
_CODE_TRIES = 5
# An extension cannot start the owner again.
_EXPECTED_FOR = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Browser:
    id: str
    name: str
    origin: str
    token_hash: str
    version: str  # of its extension
    paired_at: str
    heard_at: str
    captured_at: str | None = None
    broken: list[str] = field(default_factory=list)  # the sites that it can no longer read


@dataclass(slots=True)
class _Code:
    letters: str
    expires_at: datetime
    tries: int = _CODE_TRIES


class Browsers:
    """Held in memory, so that the guard can ask without waiting for the store."""

    def __init__(self, store: Store, writer: Writer, events: Events, profile_id: str) -> None:
        self._store = store
        self._writer = writer
        self._events = events
        self._lock = threading.Lock()
        self._code: _Code | None = None
        # A restored backup has another id, and so cannot bring a revoked token back.
        self._setting = f"browsers/{profile_id}"
        self.paired = [Browser(**saved) for saved in store.settings.get(self._setting, [])]

    @property
    def envelope_key(self) -> str:
        """One for the profile, so that what a browser has queued can be opened after it pairs again."""
        return str(self._store.settings.get(_KEY, ""))

    @property
    def are_expected(self) -> bool:
        return any(now() - parse_time(browser.heard_at) < _EXPECTED_FOR for browser in self.paired)

    def warnings(self) -> list[str]:
        broken = {site for browser in self.paired for site in browser.broken}
        return [
            f"the browser can no longer read chats on {name}, which may have changed: "
            "upgrade MindGraph, and import an export meanwhile"
            for site, name in _SITES.items()
            if site in broken
        ]

    def recognise(self, token: str, origin: str) -> Browser | None:
        given = _hashed(token)
        matches = (b for b in self.paired if hmac.compare_digest(b.token_hash, given) and b.origin == origin)
        return next(matches, None)

    def new_code(self) -> tuple[str, datetime]:
        """It takes the place of any earlier one."""
        letters = "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
        self._code = code = _Code(letters, now() + _CODE_LIFE)
        return code.letters, code.expires_at

    def pair(self, code: str, origin: str, name: str, version: str, before: Browser | None) -> str:
        """Returns the new token. A browser that pairs again takes its own place in the list."""
        with self._lock:
            self._spend(code)
            if not self.envelope_key:
                self._writer.write(lambda change: change.store.settings.put(_KEY, new_envelope_key()))
            token, at = secrets.token_urlsafe(32), format_time(now())
            browser = Browser(secrets.token_hex(4), name, origin, _hashed(token), version, at, at)
            self._save([*(other for other in self.paired if not before or other.id != before.id), browser])
            self._events.publish("paired", name=name)
            return token

    def hear_from(self, browser: Browser, **news: Any) -> None:
        with self._lock:
            heard = format_time(now())
            self._save([replace(b, heard_at=heard, **news) if b.id == browser.id else b for b in self.paired])

    def revoke(self, browser_id: str | None) -> list[Browser]:
        """None revokes them all, and the code too."""
        with self._lock:
            revoked = [browser for browser in self.paired if browser_id in (None, browser.id)]
            if browser_id is None:
                self._code = None
            elif not revoked:
                raise NotFoundError(f"no browser has the id {browser_id[:40]!r}: see `mindgraph browsers`")
            self._save([browser for browser in self.paired if browser not in revoked])
            return revoked

    def _spend(self, letters: str) -> None:
        code = self._code
        if code is None or code.tries <= 0 or now() > code.expires_at:
            raise InvalidInputError("that code has expired or been used: get a new one from MindGraph")
        code.tries -= 1
        if not hmac.compare_digest(letters.upper().encode(), code.letters.encode()):
            raise InvalidInputError("that is not the code that MindGraph shows: check it and try again")
        code.tries = 0

    def _save(self, browsers: list[Browser]) -> None:
        self._writer.write(
            lambda change: change.store.settings.put(self._setting, list(map(asdict, browsers)))
        )
        self.paired = browsers
        self._events.publish("browsers", warnings=self.warnings())


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()

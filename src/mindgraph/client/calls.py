"""Calling the owner's operations by name."""

import contextlib
import http.client
import json
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from mindgraph import __version__
from mindgraph.client.address import HOST, Address
from mindgraph.client.locking import is_held
from mindgraph.client.starting import start_owner
from mindgraph.model.errors import OwnerError, PassphraseError, error_named
from mindgraph.model.places import Profile
from mindgraph.model.requests import REQUEST_HEADER, new_request_id

_START_SECONDS = 120  # a keyring may be asking for its password
_STOP_SECONDS = 60
_ATTEMPTS = 8
_CONNECTION_LOST = (OSError, http.client.HTTPException)


class Client:
    """Safe to share between threads. Failures are raised as the MindGraphError that the owner met."""

    def __init__(
        self,
        profile: Profile,
        on_notice: Callable[[str], None] = lambda _: None,
        ask_passphrase: Callable[[], str | None] = lambda: None,
    ) -> None:
        """`ask_passphrase` is called each time that the owner will not start without one. None gives up."""
        self.profile = profile
        self.passphrase: str | None = None  # for the owners that this client starts
        self._ask_passphrase = ask_passphrase
        self._on_notice = on_notice

    def call(self, operation: str, /, **arguments: Any) -> Any:
        """Run an operation, starting the owner if need be. A lost connection is retried."""
        _, body = self.post(f"/call/{operation}", json.dumps(arguments).encode())
        return _unwrap(body)

    def stream(self, operation: str, /, **arguments: Any) -> Iterator[Any]:
        """Run an operation that yields many records."""
        return self._lines(self.address(), f"/call/{operation}", arguments)

    def events(self, *, start: bool = True) -> Iterator[dict[str, Any]]:
        """Change events until the owner stops. The owner does not go idle while someone listens."""
        address = self.address() if start else self.running()
        if address:
            with contextlib.suppress(OwnerError):
                yield from self._lines(address, "/events", {})

    def post(self, path: str, body: bytes, headers: Mapping[str, str] | None = None) -> tuple[int, bytes]:
        headers = {REQUEST_HEADER: new_request_id(), **(headers or {})}
        for attempt in range(_ATTEMPTS):
            try:
                with _request(self.address(), path, body, headers) as response:
                    if not _is_between_owners(response):
                        return response.status, response.read()
            except _CONNECTION_LOST:
                pass
            time.sleep(0.05 * 2**attempt)
        raise OwnerError(f"MindGraph does not answer: run `mindgraph stop`, and see {self.profile.log}")

    def running(self) -> Address | None:
        """The owner's address if there is an owner. The token goes to no port that it does not hold."""
        return Address.read(self.profile) if is_held(self.profile.lock) else None

    def address(self) -> Address:
        """The address of an owner that is at least as new as this client."""
        deadline = time.monotonic() + _START_SECONDS
        while time.monotonic() < deadline:
            address = self.running()
            if address and not address.is_older_than(__version__):
                return address
            if address:
                self.stop()
            try:
                if notice := start_owner(self.profile, _START_SECONDS, self.passphrase):
                    self._on_notice(notice)
            except PassphraseError:
                if (typed := self._ask_passphrase()) is None:
                    raise
                self.passphrase, deadline = typed, time.monotonic() + _START_SECONDS
            time.sleep(0.01)
        raise OwnerError(f"{self.profile.address} cannot be read: end MindGraph's process and try again")

    def stop(self) -> bool:
        """Stop the owner and wait until it has gone. False if there was none."""
        deadline = time.monotonic() + _STOP_SECONDS
        first = None
        while is_held(self.profile.lock, patience=0.2 if first else 0):
            address = Address.read(self.profile)
            if first and address and address.pid != first.pid:
                break  # an open window has started its successor already
            if time.monotonic() > deadline:
                raise OwnerError(f"MindGraph does not stop: end the process named in {self.profile.address}")
            if address is None:
                time.sleep(0.05)
                continue
            try:
                with _request(address, "/stop", b"", {}, timeout=5):
                    first = first or address
            except _CONNECTION_LOST:
                time.sleep(0.05)
        return first is not None

    def _lines(self, address: Address, path: str, arguments: Mapping[str, Any]) -> Iterator[Any]:
        try:
            with _request(address, path, json.dumps(arguments).encode(), {}) as response:
                for line in response:
                    if line == b"{}\n":
                        return
                    yield _unwrap(line)
        except _CONNECTION_LOST:
            pass
        raise OwnerError("MindGraph stopped before it had finished: try again")


@contextlib.contextmanager
def _request(
    address: Address, path: str, body: bytes, headers: Mapping[str, str], timeout: float | None = None
) -> Iterator[http.client.HTTPResponse]:
    connection = http.client.HTTPConnection(HOST, address.port, timeout=timeout)
    try:
        always = {"Authorization": f"Bearer {address.token}", "Content-Type": "application/json"}
        connection.request("POST", path, body, {**always, **headers})
        with connection.getresponse() as response:
            yield response
    finally:
        connection.close()


def _is_between_owners(response: http.client.HTTPResponse) -> bool:
    """401 comes where the address was read just before a new owner wrote its own.

    The server answers with a 500 in plain text for a call that it cut short in order to stop.
    """
    is_cut_short = response.status == 500 and response.getheader("Content-Type", "").startswith("text/plain")
    return is_cut_short or response.status in (401, 503)


def _unwrap(body: bytes) -> Any:
    try:
        reply = json.loads(body)
    except ValueError:
        raise OwnerError("MindGraph's answer was cut short: try again") from None
    if "error" in reply:
        raise error_named(reply.get("type", ""))(reply["error"])
    return reply["result"]

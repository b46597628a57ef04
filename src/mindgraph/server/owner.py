"""Becoming a profile's owner. Light to import: the lock and the port are taken before anything heavy."""

import gc
import logging
import os
import secrets
import signal
import socket
import sys
from collections.abc import Callable
from typing import NoReturn

from mindgraph import __version__
from mindgraph.client.address import HOST, Address
from mindgraph.client.locking import FileLock
from mindgraph.model.allocator import share_arenas
from mindgraph.model.errors import MindGraphError, OwnerError
from mindgraph.model.places import Profile
from mindgraph.model.private_files import make_private_folder
from mindgraph.server.logs import log_to

_log = logging.getLogger(__name__)


class AlreadyOwnedError(OwnerError):
    pass


def run_owner(
    profile: Profile,
    *,
    port: int | None,
    exits_when_idle: bool,
    on_ready: Callable[[Address, str | None], None],
    passphrase: str | None = None,
) -> NoReturn:
    """Ends the process when it stops. `on_ready` also gets a notice for the person, if there is one."""
    try:
        make_private_folder(profile.folder)
        # Clients test the lock by taking it for an instant.
        if not FileLock(profile.lock).acquire(timeout=2):
            raise AlreadyOwnedError(f"profile {profile.name!r} is being served already: run `mindgraph stop`")
        log_to(profile.log)
        listener, address = _listen(profile, port)
        _serve(profile, listener, address, exits_when_idle, on_ready, passphrase)
    except OSError as error:
        _log.exception("The owner could not start")
        raise OwnerError(
            f"cannot use {error.filename or profile.folder} ({error.strerror}): check that folder"
        ) from None
    except Exception as error:
        if not isinstance(error, MindGraphError):
            _log.exception("The owner failed")
        raise
    sys.stdout.flush()
    os._exit(0)  # without waiting for threads that are inside a model


def _serve(
    profile: Profile,
    listener: socket.socket,
    address: Address,
    exits_when_idle: bool,
    on_ready: Callable[[Address, str | None], None],
    passphrase: str | None,
) -> None:
    # Filling the index makes millions of objects that stay, and by default each few hundred start a search
    # for cycles. BLAS threads would spin beside the models' own.
    gc.set_threshold(100_000, 20, 100)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    share_arenas()
    # A request gives up the GIL at each query, and by default waits 5 ms for a busy thread to hand it back.
    sys.setswitchinterval(0.0003)
    from mindgraph.vault.profiles import unlock

    unlocked = unlock(profile, passphrase)
    from mindgraph.engine.engine import Engine

    engine = Engine(profile, unlocked)
    engine.start()
    from mindgraph.server.serving import Serving

    # uvicorn raises the signal again once it has shut down, and the store is to be closed first.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: None)
    try:
        Serving(engine, address, exits_when_idle=exits_when_idle).run(
            listener, lambda: on_ready(address, unlocked.notice)
        )
    finally:
        engine.close()


def _listen(profile: Profile, port: int | None) -> tuple[socket.socket, Address]:
    """On the given port, else the last one, so that HTTP clients' settings stay right."""
    last = Address.read(profile)
    token = last.token if last else secrets.token_urlsafe(32)
    try:
        listener = socket.create_server(
            (HOST, port if port is not None else last.port if last else 0), backlog=512
        )
    except OSError as error:
        if port is not None:
            cause = os.strerror(error.errno) if error.errno else error
            raise OwnerError(
                f"cannot listen on port {port} ({cause}): choose another, or 0 for any"
            ) from None
        _log.warning("The last port was taken, so another is used")
        listener = socket.create_server((HOST, 0), backlog=512)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address = Address(listener.getsockname()[1], token, os.getpid(), __version__)
    address.write(profile)
    return listener, address

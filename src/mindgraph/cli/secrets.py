"""Asking for passphrases and recovery keys: at the terminal, or from stdin. Never as arguments."""

import sys
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

import click

from mindgraph.cli.terminal import warn
from mindgraph.model.errors import PassphraseError
from mindgraph.model.places import Profile

if TYPE_CHECKING:
    from mindgraph.vault.profiles import Unlocked

_TRIES = 3
_MOST_PIPED = 64 * 1024


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


@cache
def piped_lines() -> list[str]:
    """Never empty."""
    text = sys.stdin.buffer.read(_MOST_PIPED).decode("utf-8-sig", "surrogateescape") if sys.stdin else ""
    return text.replace("\r\n", "\n").rstrip("\n").split("\n")


def read_hidden(question: str) -> str:
    return _ask(question, hide_input=True) if is_interactive() else piped_lines()[0]


def read_recovery_key() -> str:
    """Shown as it is typed, since nobody copies 56 characters blind."""
    return _ask("Recovery key") if is_interactive() else "\n".join(piped_lines())


def read_new_passphrase() -> str:
    if is_interactive():
        return _ask("New passphrase", hide_input=True, confirmation_prompt="Once more")
    return piped_lines()[-1]


def passphrase_asker(profile: Profile, *, from_pipe: bool = False) -> Callable[[], str | None]:
    """Each call means that the last answer was wrong. None is given when the tries are used up."""
    tries = iter(range(_TRIES))

    def ask() -> str | None:
        attempt = next(tries, None)
        if not is_interactive():
            return piped_lines()[0] or None if from_pipe and attempt == 0 else None
        if attempt is None:
            return None
        if attempt:
            warn("That passphrase is wrong.")
        return read_hidden(f"Passphrase of profile {profile.name!r}")

    return ask


def unlock_here(profile: Profile, *, from_pipe: bool = True) -> tuple["Unlocked", str | None]:
    """In this process, so that it takes the passphrase even while an owner runs. Returns that too."""
    from mindgraph.vault.profiles import unlock

    ask, typed = passphrase_asker(profile, from_pipe=from_pipe), None
    while True:
        try:
            return unlock(profile, typed), typed
        except PassphraseError:
            if (typed := ask()) is None:
                raise


def _ask(question: str, *, hide_input: bool = False, confirmation_prompt: str | bool = False) -> str:
    return str(
        click.prompt(question, hide_input=hide_input, confirmation_prompt=confirmation_prompt, err=True)
    )

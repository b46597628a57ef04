"""The owner words its remedies for a terminal. These are the same remedies, in the window."""

import re

# Applied in this order. Only what the window can meet is here.
_REMEDIES = {
    r"if they are your own, `mindgraph forget \w+ --purge`.*": "review them only if they are your own",
    r"(is excluded): see `mindgraph watch list`": r"\1: see Settings, Exclusions",
    r"run `mindgraph doctor`": "disconnect and connect it in Settings, Agents",
    r"(that is gone): run `mindgraph connect [^`]*`": r"\1: use Repair in Settings, Agents",
    r"run `mindgraph connect claude-code`": "connect it in Settings, Agents",
    r"run `mindgraph stop[^`]*`": "use Restart in Settings, Profiles",
    r"run `mindgraph repair`, or restore a backup": "repair or restore in Settings, Keys and backups",
    r"with `mindgraph restore --replace FILE`": "in Settings, Keys and backups",
    r"run `mindgraph key recover[^`]*` with the recovery key": "open it with the recovery key",
    r"run `mindgraph unlock[^`]*`, or set MINDGRAPH_PASSPHRASE": "enter it, and try again",
    r"`mindgraph restore` makes one of a backup": "restore a backup in Settings, Keys and backups",
    r"`mindgraph import` reads exports": "to read an export, drop it on the window",
    r"run `mindgraph sync init URL`, or `mindgraph sync join URL`": "set it up or join in Settings, Sync",
    r"run `mindgraph sync join` again": "stop syncing and join again in Settings, Sync",
    r"run `mindgraph sync join`": "use Join",
    r"run `mindgraph sync leave` first": "first stop syncing in Settings, Sync",
    r"run `mindgraph sync init` on the first machine": "stop syncing and set up again on the first machine",
    r"run `mindgraph sync init`": "use Set up",
    r"that `mindgraph sync init` printed": "of the computer that set it up",
    r"run `mindgraph [^`]*` in a terminal": "try again",
    r"check MINDGRAPH_HOME": "check that you may write there",
    r", or set MINDGRAPH_\w+.*|, with --region|, or add --yes": "",
    # These point to a list of what there is, which the window has on show.
    r": (see `mindgraph [^`]*`|`mindgraph [^`]*` (lists|shows) .*)": "",
}
_SECTION = re.compile(r"Settings, (Agents|Exclusions|Keys and backups|Profiles|Sync)")
_HELD = re.compile(r"its purges wait .*`mindgraph forget (\w+) --purge`")


def for_the_window(message: str) -> str:
    for command, remedy in _REMEDIES.items():
        message = re.sub(command, remedy, message)
    return message


def settings_section(text: str) -> str | None:
    """The first to which its remedies point."""
    found = _SECTION.search(text)
    return found[1] if found else None


def held_purges(reason: str) -> str | None:
    """If a file's problem is that its purges wait for consent, the id under which they do."""
    found = _HELD.match(reason)
    return found[1] if found else None

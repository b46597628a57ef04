"""The `mindgraph` command. It imports only the client, so that it starts at once."""

import importlib
import io
import os
import pkgutil
import sys
from typing import NoReturn

import click

from mindgraph.cli import commands
from mindgraph.cli.root import mindgraph
from mindgraph.cli.terminal import complain
from mindgraph.model.errors import MindGraphError


def command_line() -> click.Group:
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}")
    return mindgraph


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        # On Windows click would expand * and ~ in a person's text.
        command_line().main(prog_name="mindgraph", windows_expand_args=False)
    except MindGraphError as error:
        complain(str(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(1)

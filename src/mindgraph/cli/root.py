"""The root command, and what every command shares: `--json`, `--profile` and the client."""

import importlib
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import click

from mindgraph import __version__
from mindgraph.cli.secrets import passphrase_asker
from mindgraph.cli.terminal import Meter, say, warn
from mindgraph.client import Client
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.places import Profile
from mindgraph.model.times import parse_time

Json = dict[str, Any]


@dataclass
class Session:
    as_json: bool = False
    profile_name: str | None = None

    @cached_property
    def client(self) -> Client:
        profile = Profile.named(self.profile_name)
        return Client(profile, on_notice=warn, ask_passphrase=passphrase_asker(profile))

    @cached_property
    def meter(self) -> Meter:
        return Meter(self.client)

    def call(self, operation: str, /, **arguments: Any) -> Any:
        """A slow call shows the model download that it is waiting for."""
        with self.meter.showing_downloads():
            return self.client.call(operation, **arguments)

    def show(self, reply: Any, describe: Callable[[Any], Iterable[str]]) -> None:
        if self.as_json:
            click.echo(json.dumps(reply))
        else:
            say(describe(reply))


with_session = click.make_pass_decorator(Session, ensure=True)


def _shared_options() -> list[click.Option]:
    def keep(attribute: str) -> Callable[[click.Context, click.Parameter, Any], None]:
        def callback(context: click.Context, _: click.Parameter, value: Any) -> None:
            session = context.ensure_object(Session)
            if value:
                setattr(session, attribute, value)

        return callback

    return [
        click.Option(
            ["--json"], is_flag=True, expose_value=False, callback=keep("as_json"), help="Print JSON."
        ),
        click.Option(
            ["--profile"],
            metavar="NAME",
            expose_value=False,
            callback=keep("profile_name"),
            help="Use this profile.",
        ),
    ]


class Command(click.Command):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params += _shared_options()


class Group(click.Group, Command):
    command_class = Command
    group_class = type


class _Time(click.ParamType[str]):
    name = "time"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        try:
            parse_time(value)
        except InvalidInputError as error:
            self.fail(str(error), param, ctx)
        return value


TIME = _Time()
LIMIT = click.IntRange(1, 1000)


def open_window(profile: Profile) -> None:
    # By name, since the library does not depend on the shell.
    raise SystemExit(importlib.import_module("mindgraph_desktop").run(profile))


@click.group(cls=Group, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="%(prog)s %(version)s")
@click.pass_context
def mindgraph(context: click.Context) -> None:
    """One local, encrypted memory for all your AI tools. With no command, opens the window."""
    if context.invoked_subcommand is None:
        open_window(context.ensure_object(Session).client.profile)

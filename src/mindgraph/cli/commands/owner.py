"""`serve`, `stop`, `token`, `mcp` and `status`."""

from collections.abc import Iterator

import click

from mindgraph.cli import describing
from mindgraph.cli.root import Json, Session, mindgraph, with_session
from mindgraph.cli.terminal import counted, warn
from mindgraph.client.address import Address

_KEEPERS = {
    "keyring": "in the system keyring",
    "passphrase": "wrapped with a passphrase",
    "file": "in a private file",
}


@mindgraph.command()
@click.option("--port", type=click.IntRange(0, 65535), help="0 picks a free one. The last one by default.")
@with_session
def serve(session: Session, port: int | None) -> None:
    """Run the owner in the foreground, and print its MCP endpoint."""
    from mindgraph.server.owner import run_owner

    def announce(address: Address, notice: str | None) -> None:
        if notice:
            warn(notice)
        session.show({"url": address.mcp_url}, lambda reply: [f"Serving MCP at {reply['url']}"])

    session.client.stop()
    run_owner(session.client.profile, port=port, exits_when_idle=False, on_ready=announce)


@mindgraph.command()
@with_session
def stop(session: Session) -> None:
    """Stop the owner. The next command starts it again."""
    session.show(
        {"stopped": session.client.stop()}, lambda r: ["Stopped." if r["stopped"] else "Not running."]
    )


@mindgraph.command()
@with_session
def token(session: Session) -> None:
    """Print the bearer token for HTTP clients."""
    session.show({"token": session.client.address().token}, lambda reply: [reply["token"]])


@mindgraph.command()
@with_session
def mcp(session: Session) -> None:
    """Serve MCP on stdio, for an agent to start."""
    from mindgraph.agents.bridge import Bridge

    Bridge(session.client).run()


@mindgraph.command()
@with_session
def status(session: Session) -> None:
    """Counts and health."""
    session.show(session.call("status") | {"url": session.client.address().mcp_url}, _status)


def _status(reply: Json) -> Iterator[str]:
    yield f"Profile   {reply['profile']}, in {reply['folder']}"
    yield f"Key       {_KEEPERS[reply['key']]}"
    yield f"MCP       {reply['url']}"
    yield f"Holds     {describing.amounts(reply)} ({reply['current_memories']:,} current)"
    for source in reply["sources"]:
        messages = counted(source["messages"], "message")
        yield f"Source    {source['source']}: {messages}, up to {source['last_at'][:10]}"
    for folder in reply["watching"]["folders"]:
        yield f"Watching  {folder['path']} ({folder['state']})"
    if pending := ", ".join(f"{stage} {count:,}" for stage, count in reply["pending"].items() if count):
        yield f"To do     {pending}"
    if reply["to_review"]:
        yield f"Review    {counted(reply['to_review'], 'doubtful change')}: see `mindgraph review`"
    for warning in reply["warnings"]:
        yield f"Warning   {warning}"

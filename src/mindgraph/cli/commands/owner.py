"""`serve`, `stop`, `token`, `mcp` and `status`."""

from collections.abc import Iterator

import click

from mindgraph.cli import describing, secrets
from mindgraph.cli.root import Json, Session, mindgraph, with_session
from mindgraph.cli.terminal import counted, warn
from mindgraph.client.address import Address
from mindgraph.model.places import Profile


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

    profile, passphrase = session.client.profile, None
    if profile.manifest.exists():  # a running owner is not stopped for one that cannot unlock
        _, passphrase = secrets.unlock_here(profile, from_pipe=False)
    session.client.stop()
    run_owner(profile, port=port, exits_when_idle=False, on_ready=announce, passphrase=passphrase)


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
    yield f"Key       {describing.KEEPERS[reply['key']]}"
    if not reply["recovery_key_shown"]:
        command = Profile.named(reply["profile"]).command("key show")
        yield f"Recovery  not written down yet: run `{command}`"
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
    for warning in reply["warnings"] + reply["browser_warnings"]:
        yield f"Warning   {warning}"

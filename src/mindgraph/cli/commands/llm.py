"""`llm`."""

from collections.abc import Iterator

import click

from mindgraph.cli.root import Json, Session, mindgraph, with_session


@mindgraph.group(invoke_without_command=True)
@with_session
def llm(session: Session) -> None:
    """Show, set or turn off the local LLM that words memories."""
    if click.get_current_context().invoked_subcommand is None:
        session.show(session.call("local_llm"), _lines)


@llm.command("set")
@click.argument("url")
@click.argument("model", required=False)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 600, min_open=True),
    metavar="SECONDS",
    help="How long to wait for one answer (60).",
)
@with_session
def set_llm(session: Session, url: str, model: str | None, timeout: float | None) -> None:
    """Use MODEL on the Ollama or OpenAI-compatible server at URL, on this machine."""
    session.show(session.call("local_llm", url=url, model=model, timeout=timeout), _lines)


@llm.command()
@with_session
def off(session: Session) -> None:
    """Go back to the built-in wording."""
    session.show(session.call("local_llm", off=True), _lines)


def _lines(reply: Json) -> Iterator[str]:
    used, trial = reply["llm"], reply["trial"]
    if not used:
        yield "No local LLM is in use. To use one: mindgraph llm set URL [MODEL]"
        return
    yield f"Memories are worded by {used['model']} at {used['url']}."
    if trial:
        outcome = "its wording was refused: try a larger model" if trial["refused"] else f'"{trial["text"]}"'
        yield f'A trial on "{trial["draft"]}" took {trial["seconds"]} s: {outcome}.'
        yield "To reword the memories that you have already, run `mindgraph rederive`."
    elif any(reply["statements"].values()):
        counts = ", ".join(f"{count} {outcome}" for outcome, count in reply["statements"].items())
        yield f"Statements since MindGraph started: {counts}."
    yield from (f"Warning: {warning}" for warning in reply["warnings"])

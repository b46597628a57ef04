"""`embedder`."""

from collections.abc import Iterator

import click

from mindgraph.cli.root import Json, Session, mindgraph, with_session


@mindgraph.command()
@click.argument("name", required=False, type=click.Choice(["english", "multilingual"]))
@with_session
def embedder(session: Session, name: str | None) -> None:
    """Show or choose the model that searches by meaning."""

    def lines(reply: Json) -> Iterator[str]:
        yield f"The embedder is {reply['embedder']}." + (
            " Vectors are made in the background." if name else ""
        )
        if reply["suggested"]:
            yield f"{reply['not_english']:.0%} of your messages are not in English: try {reply['suggested']}."

    session.show(session.call("embedder", use=name), lines)

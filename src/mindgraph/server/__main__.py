"""The background owner. It tells the client that started it how that went, in one line of JSON."""

import json
import os
import sys
from contextlib import suppress

from mindgraph.client.starting import PASSPHRASE_ARGUMENT
from mindgraph.model.errors import MindGraphError
from mindgraph.model.places import Profile
from mindgraph.server.owner import AlreadyOwnedError, run_owner


def main() -> None:
    # Only the report goes down the pipe, whatever a library may print.
    pipe = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)

    def report(**fields: str | None) -> None:
        with suppress(OSError):  # the client may have given up
            os.write(pipe, json.dumps(fields).encode() + b"\n")
        os.close(pipe)

    passphrase = json.loads(sys.stdin.buffer.read()) if PASSPHRASE_ARGUMENT in sys.argv else None
    try:
        run_owner(
            Profile.named(),
            port=None,
            exits_when_idle=not passphrase,  # no agent could type it again
            on_ready=lambda _, notice: report(notice=notice),
            passphrase=passphrase,
        )
    except AlreadyOwnedError:
        report()
    except MindGraphError as error:
        report(error=str(error), type=type(error).__name__)
        sys.exit(1)


if __name__ == "__main__":
    main()

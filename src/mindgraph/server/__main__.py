"""The background owner. It tells the client that started it how that went, in one line of JSON."""

import json
import os
import sys
from contextlib import suppress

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

    try:
        run_owner(
            Profile.named(), port=None, exits_when_idle=True, on_ready=lambda _, notice: report(notice=notice)
        )
    except AlreadyOwnedError:
        report()
    except MindGraphError as error:
        report(error=str(error))
        sys.exit(1)


if __name__ == "__main__":
    main()

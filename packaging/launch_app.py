"""The packaged `mindgraph`: the window, the command line and the owner."""

import sys

from mindgraph.client.starting import OWNER_ARGUMENT

if sys.argv[1:] == [OWNER_ARGUMENT]:
    from mindgraph.server.__main__ import main
else:
    from mindgraph.cli import main

main()

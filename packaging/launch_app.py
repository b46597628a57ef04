"""The packaged `mindgraph`: the window, the command line and the owner."""

import sys

from mindgraph.client.programs import leave_bundle_environment
from mindgraph.client.starting import OWNER_ARGUMENT

leave_bundle_environment()
if sys.argv[1:2] == [OWNER_ARGUMENT]:
    from mindgraph.server.__main__ import main
else:
    from mindgraph.cli import main

main()

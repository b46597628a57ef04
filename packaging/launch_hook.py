"""The packaged `mindgraph-hook`, apart from the app so that it starts quickly."""

from mindgraph.agents.hook import main
from mindgraph.client.programs import leave_bundle_environment

leave_bundle_environment()
main()

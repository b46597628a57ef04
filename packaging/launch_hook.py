"""The packaged `mindgraph-hook`, apart from the app so that it starts quickly."""

from mindgraph.agents.hook import main

main()

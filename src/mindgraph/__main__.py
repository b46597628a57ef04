from mindgraph.cli import main

main()

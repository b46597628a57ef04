"""The embedder, reranker and classifiers: the only model code."""

"""The LanceDB index and ranking."""

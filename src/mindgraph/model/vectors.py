"""What every embedder gives, and the store and the index hold: an int8 row for each passage."""

DIMENSIONS = 384

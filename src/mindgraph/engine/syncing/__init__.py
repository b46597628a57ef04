"""One memory on several machines. `service` runs rounds, and `connecting` sets sync up and ends it.

A round (`rounds`) merges the others' batches (`receiving`), rewrites those that hold what was purged or is
kept here (`clearing`), and writes what the storage lacks (`sending`).
"""

"""Erasing for good: `planning` finds what goes, `erasing` deletes it, `scrubbing` clears the bytes from
the disk, and `barrier` keeps it from coming back.

`arriving` carries out the purges that were made elsewhere. `holding` makes a file's wait for consent.
"""

"""Erasing for good: `planning` finds what goes, `erasing` deletes it, `scrubbing` clears the bytes from
the disk, and `barrier` keeps it from coming back."""

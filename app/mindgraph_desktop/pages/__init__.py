"""The pages that take turns in the middle of the window."""

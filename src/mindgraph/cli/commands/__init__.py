"""A module for each group of commands. Each adds its own to the root."""

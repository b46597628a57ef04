"""What the owner does for agents: their hooks, their memory files, and the log of what they were given."""

"""What the person is in the middle of: heat, topics, the briefing, handoffs, the ledger and dreams."""

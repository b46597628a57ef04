"""What agents are given, and what they leave behind."""

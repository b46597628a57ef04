"""What agents start on their side: the stdio bridge."""

"""The owner's operations, its background work and its change events."""

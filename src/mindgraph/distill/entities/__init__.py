"""Entities without a model: `spotting` finds names in one text, and `joining` settles what they name."""

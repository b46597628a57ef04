"""The settings dialog, a module per section."""

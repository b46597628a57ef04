"""The parts of the window that surround its pages."""

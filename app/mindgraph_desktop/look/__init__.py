"""Colours, icons and the plain widgets that the views are made of."""

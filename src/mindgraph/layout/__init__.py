"""Where each memory lies in the brain.

Positions are places in a project's lobe, dealt out by rank and by chance. They say which memories
are alike, as the edges do, and are no projection of a vector from which text could be recovered.
"""

"""Drawing with OpenGL: a draft in motion where the full look is too slow, and in full at rest."""

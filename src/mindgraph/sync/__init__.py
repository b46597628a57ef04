"""The storage that machines share: how it is reached, what lies in it, and how far each has been read."""

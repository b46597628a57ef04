"""Projects for the chats that have none: one that they name, one that they resemble, or a new cluster."""

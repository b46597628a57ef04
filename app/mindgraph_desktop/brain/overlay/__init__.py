"""What is drawn over the picture with QPainter. A person's text is only ever drawn as plain text."""

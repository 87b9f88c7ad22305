"""What news services send: feeds and their other formats."""

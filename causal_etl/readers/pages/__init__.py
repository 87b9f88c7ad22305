"""News pages from the web."""

"""Removing a publisher, a source or a URL from every place that holds its text, and keeping it out."""

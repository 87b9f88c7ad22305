"""Corpora, losses, recipes and export. Most of it needs the `torch` extra."""

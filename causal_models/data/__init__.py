"""Corpora, labels and their splits."""

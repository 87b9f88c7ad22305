"""Copies and updates of one article, grouped as one story."""

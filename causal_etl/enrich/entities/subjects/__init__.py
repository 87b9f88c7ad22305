"""Whom an effect is about."""

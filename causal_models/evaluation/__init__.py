"""Scores for the shared tasks and for the pipeline."""

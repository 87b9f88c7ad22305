"""The registry of models, and their retraining."""

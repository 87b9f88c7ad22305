"""The error for a model, corpus or recipe that cannot be used."""


class ModelError(Exception):
    """The message names the cause and says what to do."""

"""How a stage fails."""

from causal_etl.errors import UserError
from causal_models.errors import ModelError


class Hopeless(UserError):
    """A failure that trying the task again cannot cure."""


def summary_of(error: Exception) -> str:
    first_line = str(error).strip().partition("\n")[0]
    return first_line if isinstance(error, UserError | ModelError) else f"{type(error).__name__}: {first_line}"

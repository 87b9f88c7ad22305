"""How things fail."""


class UserError(Exception):
    """Something the user can put right, shown as one line. The message names the cause and says what to do."""


class NonRetryableError(UserError):
    """A failure that trying the task again cannot cure."""


def summary_of(error: Exception) -> str:
    from causal_models.errors import ModelError  # not at the top, since every command imports this module

    first_line = str(error).strip().partition("\n")[0]
    return first_line if isinstance(error, UserError | ModelError) else f"{type(error).__name__}: {first_line}"

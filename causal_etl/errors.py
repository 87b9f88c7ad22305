"""How things fail."""


class UserError(Exception):
    """Something the user can put right, shown as one line. The message names the cause and says what to do."""


class NonRetryableError(UserError):
    """A failure that trying the task again cannot cure."""


class SourceError(UserError):
    """A source or a store cannot go on in this run."""


class Blocked(SourceError):
    """The server wants no more requests for now, so the task is not retried."""


class ItemError(SourceError):
    """One item could not be fetched. The source's other items still can be."""


class NotReady(ItemError):
    """Still being written, or not published yet. A later attempt will find it."""


class Archived(ItemError):
    """In cold storage, where it stays until someone restores it. A run notes it and goes on."""


def summary_of(error: Exception) -> str:
    from causal_models.errors import ModelError  # not at the top, since every command imports this module

    first_line = str(error).strip().partition("\n")[0]
    return first_line if isinstance(error, UserError | ModelError) else f"{type(error).__name__}: {first_line}"

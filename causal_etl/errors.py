"""The error that is shown to people as one line, with no traceback."""


class UserError(Exception):
    """Something the user can put right. The message names the cause and says what to do."""

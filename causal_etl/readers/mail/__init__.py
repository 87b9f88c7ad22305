"""E-mail: a saved message, or a mailbox of them."""

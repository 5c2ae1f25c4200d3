"""What the standard library needs and the language cannot say: addresses, mail, and a few odd formats."""

from ira_dsl.checkers.apps import addresses, bash, mail, sessions, settings

__all__ = ["addresses", "bash", "mail", "sessions", "settings"]

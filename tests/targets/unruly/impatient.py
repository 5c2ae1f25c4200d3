from .misbehave import observe

__all__ = ["observe"]

DEADLINE = 0.7

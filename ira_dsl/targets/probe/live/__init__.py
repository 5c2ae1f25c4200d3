"""Evidence that only a running machine has.

Each request kind is a module here with `observe(*args: str) -> Reply`. Modules that start with an
underscore serve those.
"""

"""Writes the settings catalogue from what the applications say of themselves, and from `meanings/`."""

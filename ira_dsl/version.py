__version__ = "0.1.0"

# Raised when the same rule text could compile or evaluate differently.
LANGUAGE_VERSION = 1

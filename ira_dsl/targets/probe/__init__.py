"""The code that runs on the target: Python 3.8, the standard library, and relative imports only."""

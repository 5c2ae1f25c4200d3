"""The Python API. `ira_dsl` exports it, and the commands are thin layers over it."""

"""Our reward in the form that a trainer or a harness asks for. None of their packages is required."""

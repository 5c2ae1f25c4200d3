"""Gathers evidence, evaluates rules on it, scores them and keeps the trace."""

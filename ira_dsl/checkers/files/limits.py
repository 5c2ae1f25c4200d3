"""Limits on the readers that run in a process of their own."""

from ira_dsl.limits import MB, Limit

READER_TIME = Limit("time to read a PDF, archive, recording or database", 8, "seconds")
READER_MEMORY = Limit("memory to read a PDF, archive, recording or database", 1280 * MB, "bytes")

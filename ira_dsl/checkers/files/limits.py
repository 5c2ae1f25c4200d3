"""Limits on the readers that run in a process of their own."""

from ira_dsl.limits import MB, Limit

READER_TIME = Limit("time for a PDF, archive, recording, SQL or XPath", 8, "seconds")
READER_MEMORY = Limit("memory for a PDF, archive, recording, SQL or XPath", 1280 * MB, "bytes")

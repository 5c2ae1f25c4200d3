"""Number formats: their codes, and the text that a value shows under one."""

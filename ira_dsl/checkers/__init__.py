"""Built-ins and format readers: pure functions of evidence."""

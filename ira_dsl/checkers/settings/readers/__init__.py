"""One reader for each format of settings file. Each raises `Broken` for bytes that are not of it."""

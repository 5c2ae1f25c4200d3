"""The reader of OpenDocument presentations."""

"""The reader of PowerPoint's format."""

"""Judge whether a GUI agent really finished a desktop task."""

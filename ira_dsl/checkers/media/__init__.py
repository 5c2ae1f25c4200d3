"""Audio and video files."""

from ira_dsl.checkers.media import changes, recording

__all__ = ["changes", "recording"]

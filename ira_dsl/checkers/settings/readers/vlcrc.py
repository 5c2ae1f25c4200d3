"""VLC's `vlcrc`, read as VLC reads it: sections mean nothing, and the last live line wins."""

from typing import Any

from ira_dsl.checkers.settings.model import MISSING, Settings
from ira_dsl.checkers.settings.readers.lines import live_lines
from ira_dsl.checkers.settings.spellings import VlcValue
from ira_dsl.checkers.state import Content


class Vlcrc(Settings):
    def get(self, key: str) -> Any:
        return self.data.get(key, self.data.get(key.partition(".")[2], MISSING))


def read_vlcrc(content: Content) -> Vlcrc:
    """A name is not stripped, since to VLC `key = value` sets nothing."""
    assignments = (line.partition("=") for _, line in live_lines(content, "#["))
    return Vlcrc({key: VlcValue(value) for key, equals, value in assignments if key and equals})

"""What only a running machine can tell: its screen, windows, processes and unsaved documents."""

from ira_dsl.checkers.desktop import accessibility, browser, screen, services, shell, unsaved

__all__ = ["accessibility", "browser", "screen", "services", "shell", "unsaved"]

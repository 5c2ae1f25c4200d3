"""The default sound output, from PulseAudio or from PipeWire's stand-in for it."""

import re

from ..reply import Refusal, Reply
from ._login import Environment, login, run_program


def observe() -> Reply:
    environment = login()
    default = _field(_pactl(environment, "info"), "Default Sink")
    for sink in re.split(r"^Sink #", _pactl(environment, "list", "sinks"), flags=re.MULTILINE)[1:]:
        percentages = re.findall(r"(\d+)%", _field(sink, "Volume"))
        if percentages and _field(sink, "Name") == default:
            return {"volume": max(map(int, percentages)), "muted": _field(sink, "Mute") == "yes"}, None
    raise Refusal("judge", "the target has no sound output; give the machine a sound card or a null sink")


def _pactl(environment: Environment, *args: str) -> str:
    # With the server named, pactl does not start one.
    server = f"--server=unix:{environment['XDG_RUNTIME_DIR']}/pulse/native"
    result = run_program(["pactl", server, *args], environment)
    if result.returncode:
        raise Refusal("judge", "no sound server answers in the desktop's login; start PulseAudio or PipeWire")
    return result.stdout


def _field(text: str, name: str) -> str:
    found = re.search(rf"^\t?{name}: (.*)", text, re.MULTILINE)
    return found.group(1) if found else ""

"""Options that several commands share. Each group arrives in the command as one argument."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

from ira_dsl.api.outputs import spare_inputs
from ira_dsl.api.rules import Unsaved
from ira_dsl.api.targets import connect
from ira_dsl.engine.score import RewardKind, UnknownPolicy
from ira_dsl.targets.address import DEFAULT_TIMEOUT
from ira_dsl.targets.base import Target

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]
OptionGroup = dict[str, Any]

# It checks nothing, and lets a shell complete the names of files.
PATH = click.Path(readable=False)
PATH_OBJECT = click.Path(path_type=Path, readable=False)


def grouped(name: str, **options: Decorator) -> Decorator:
    """Add `options` to a command, and pass their values to it together, as a dictionary called `name`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def call(**given: Any) -> Any:
            values = {key: given.pop(key) for key in options}
            return command(**given, **{name: values})

        decorated: Command = call
        for option in reversed(options.values()):
            decorated = option(decorated)
        return decorated

    return decorate


def _assignments(
    context: click.Context, parameter: click.Parameter, given: tuple[str, ...]
) -> dict[str, str]:
    if any("=" not in each for each in given):
        raise click.BadParameter("write it as NAME=VALUE")
    return dict(each.split("=", 1) for each in given)


def open_for_command(address: str, connection: OptionGroup) -> Target:
    """Open a target, and close it when the command ends."""
    return click.get_current_context().with_resource(connect(address, **connection))


def open_if_given(address: str | None, connection: OptionGroup) -> Target | None:
    return None if address is None else open_for_command(address, connection)


def spare_other_paths(output: str, *, is_rules: bool = False) -> None:
    """Refuse it if the command's parameter called `output` names a file that another one does."""
    context = click.get_current_context()
    paths = {
        each.name: context.params[each.name or ""]
        for each in context.command.params
        if isinstance(each.type, click.Path)
    }
    if written := paths.pop(output):
        inputs = (
            path for given in paths.values() for path in (given if isinstance(given, tuple) else [given])
        )
        spare_inputs(written, inputs, is_rules=is_rules)


def format_option(*formats: str) -> Decorator:
    return click.option("--format", type=click.Choice(formats), default=formats[0], show_default=True)


target_option = click.option(
    "--target",
    default="local",
    type=PATH,
    metavar="T",
    help="local (the default), ssh://[user@]host[:port], osworld://host:port, a folder, or a recording.",
)
before_option = click.option(
    "--before", type=PATH, metavar="T", help="The initial state, given like a target."
)
model_option = click.option("--model", metavar="NAME", help="The model to use. Default: IRA_MODEL, or none.")
screenshot_option = click.option(
    "--screenshot",
    "screenshots",
    type=PATH,
    multiple=True,
    metavar="PNG",
    help="The initial screen. May be repeated.",
)
answer_option = click.option("--answer", metavar="TEXT", help="The judged agent's last message.")
unsaved_option = click.option(
    "--unsaved",
    type=click.Choice(get_args(Unsaved)),
    default="disk",
    help="Judge documents as saved on disk (the default), or as LibreOffice holds them in memory.",
)
library_option = click.option(
    "--library",
    "libraries",
    type=PATH,
    multiple=True,
    metavar="DIR",
    help="A folder of rule libraries. May be repeated.",
)

connection_options = grouped(
    "connection",
    home=click.option("--home", metavar="PATH", help="Where ~ is on the target."),
    identity=click.option("--identity", type=PATH, metavar="FILE", help="The private key for SSH."),
    known_hosts=click.option("--known-hosts", type=PATH, metavar="FILE", help="Known SSH host keys."),
    host_key=click.option("--host-key", metavar="SHA256:...", help="Accept only this SSH host key."),
    accept_new_host_key=click.option(
        "--accept-new-host-key", is_flag=True, help="Accept an SSH host key that is not yet known."
    ),
    timeout=click.option(
        "--timeout", default=DEFAULT_TIMEOUT, metavar="SECONDS", help="How long a machine may stay silent."
    ),
)

loading_options = grouped(
    "loading",
    strict=click.option("--strict", is_flag=True, help="Exit with 2 if any rule does not compile."),
    variables=click.option(
        "--var",
        "variables",
        multiple=True,
        metavar="NAME=VALUE",
        callback=_assignments,
        help="Override a let.",
    ),
    libraries=library_option,
)

scoring_options = grouped(
    "scoring",
    reward=click.option(
        "--reward",
        type=click.Choice(get_args(RewardKind)),
        default="weighted",
        help="The share of checks that pass (the default), or 1 for success and else 0.",
    ),
    unknown=click.option(
        "--unknown",
        type=click.Choice(get_args(UnknownPolicy)),
        default="null",
        help="What the judge could not see makes the reward null (the default), counts as 0, or is left out.",
    ),
    threshold=click.option(
        "--threshold", type=float, metavar="SHARE", help="A reward above it is a success."
    ),
)

judging_options = grouped(
    "judging",
    answer=answer_option,
    unsaved=unsaved_option,
    wait=click.option(
        "--wait",
        type=click.FloatRange(0),
        default=0,
        metavar="SECONDS",
        help="Try again with fresh evidence until the rules pass.",
    ),
    model=model_option,
    allow_gui=click.option("--allow-gui", is_flag=True, help="Let the agent use the mouse and keyboard."),
)


def trace_options(command: Command) -> Command:
    """Passes `trace` as the API takes it."""

    @click.option(
        "--trace", type=PATH, metavar="FILE", help="Where to write the trace. Default: under XDG_STATE_HOME."
    )
    @click.option("--no-trace", is_flag=True, help="Write no trace.")
    @wraps(command)
    def call(trace: str | None, no_trace: bool, **given: Any) -> Any:
        spare_other_paths("trace")
        return command(trace=trace or not no_trace, **given)

    return call


known_states_options = grouped(
    "known",
    right=click.option(
        "--right", type=PATH, multiple=True, metavar="T", help="A final state that must succeed."
    ),
    wrong=click.option("--wrong", type=PATH, multiple=True, metavar="T", help="A final state that must not."),
)


def open_known(known: OptionGroup, connection: OptionGroup) -> OptionGroup:
    return {name: [open_for_command(each, connection) for each in given] for name, given in known.items()}

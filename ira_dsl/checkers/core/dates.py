"""Built-ins on dates and durations."""

import datetime as calendar
import re
from datetime import datetime

from ira_dsl.checkers.declare import builtin
from ira_dsl.checkers.display import show
from ira_dsl.checkers.effort import TEXT_LENGTH
from ira_dsl.checkers.state import State
from ira_dsl.checkers.values import Untyped
from ira_dsl.outcomes import Absent

# Python lets the result grow to so many times the format's length.
_WIDEST_FIELD = 256


@builtin("date(2025, 3, 9) < date(2025, 3, 9, 12)")
def date(year: int, month: int, day: int, hour: int = 0, minute: int = 0, second: int = 0) -> datetime:
    """A date, with a time of day if given."""
    try:
        return datetime(year, month, day, hour, minute, second)
    except (ValueError, OverflowError) as error:
        raise Absent(f"there is no such date: {error}") from None


@builtin('parse_date("9.3.2025", "%d.%m.%Y") == parse_date("2025-03-09")')
def parse_date(text: str, format: str | None = None) -> datetime:
    """The date that a text spells, in ISO form or in a `strptime` format."""
    if not format and isinstance(text, Untyped) and (spelled := text.as_date()):
        return spelled
    try:
        parsed = datetime.strptime(text.strip(), format) if format else datetime.fromisoformat(text.strip())
    except (ValueError, re.error):
        raise Absent(f"{show(text)} is not a date written as {format or 'year-month-day'}") from None
    return parsed.replace(tzinfo=None)


@builtin("now() > date(2025, 3, 9)", live=True)
def now(state: State) -> datetime:
    """The date and time on a running target's clock, for "tomorrow" or "next Monday"."""
    from ira_dsl.checkers.desktop.live import ask

    return parse_date(str(ask(state, "clock").facts["local"]))


@builtin("date(2025, 2, 28) + timedelta(days=1) == date(2025, 3, 1)")
def timedelta(
    days: float = 0, *, hours: float = 0, minutes: float = 0, seconds: float = 0, weeks: float = 0
) -> calendar.timedelta:
    """A duration. A cell that holds a time of day holds one too."""
    try:
        return calendar.timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds, weeks=weeks)
    except (ValueError, OverflowError):
        raise Absent("this duration is too long") from None


@builtin("date(2025, 3, 9).year == 2025", name="date.year", field=True)
def year(moment: datetime) -> int:
    """The year."""
    return moment.year


@builtin("date(2025, 3, 9).month == 3", name="date.month", field=True)
def month(moment: datetime) -> int:
    """The month, from 1."""
    return moment.month


@builtin("date(2025, 3, 9).day == 9", name="date.day", field=True)
def day(moment: datetime) -> int:
    """The day of the month."""
    return moment.day


@builtin("date(2025, 3, 9, 8).hour == 8", name="date.hour", field=True)
def hour(moment: datetime) -> int:
    """The hour."""
    return moment.hour


@builtin("date(2025, 3, 9, 8, 30).minute == 30", name="date.minute", field=True)
def minute(moment: datetime) -> int:
    """The minute."""
    return moment.minute


@builtin("date(2025, 3, 9, 8, 30, 5).second == 5", name="date.second", field=True)
def second(moment: datetime) -> int:
    """The second."""
    return moment.second


@builtin("date(2025, 3, 9).weekday() == 6", name="date.weekday")
def weekday(moment: datetime) -> int:
    """0 for Monday to 6 for Sunday."""
    return moment.weekday()


@builtin("date(2025, 3, 9, 8).date() == date(2025, 3, 9)", name="date.date")
def midnight(moment: datetime) -> datetime:
    """The date without its time of day."""
    return datetime(moment.year, moment.month, moment.day)


@builtin('date(2025, 3, 9).strftime("%d/%m") == "09/03"', name="date.strftime")
def strftime(moment: datetime, format: str) -> str:
    """The date as text."""
    TEXT_LENGTH.enforce(len(format) * _WIDEST_FIELD, "the result")
    try:
        return moment.strftime(format)
    except ValueError:
        raise Absent(f"{show(format)} is no format of a date") from None


@builtin("(date(2025, 3, 9) - date(2025, 3, 1)).days == 8", name="duration.days", field=True)
def days(duration: calendar.timedelta) -> int:
    """The whole days."""
    return duration.days


@builtin("timedelta(hours=1).total_seconds() == 3600", name="duration.total_seconds")
def total_seconds(duration: calendar.timedelta) -> float:
    """The length in seconds."""
    return duration.total_seconds()

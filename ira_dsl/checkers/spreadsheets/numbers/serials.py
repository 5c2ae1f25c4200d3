"""Dates and times as the numbers that spreadsheets keep: days since an epoch."""

from datetime import datetime, timedelta

from ira_dsl.checkers.spreadsheets.numbers.codes import value_kind

DAY = timedelta(days=1)


def to_duration(serial: float) -> timedelta:
    """Round to the millisecond: a serial number is too coarse for more."""
    return timedelta(0, 0, 1000 * round(serial * 86_400_000))


def to_serial(value: datetime | timedelta, epoch: datetime) -> float:
    return (value.replace(tzinfo=None) - epoch if isinstance(value, datetime) else value) / DAY


def typed_number(number: float, code: str, epoch: datetime) -> float | datetime | timedelta:
    kind = "number" if code == "General" else value_kind(code)
    if kind == "number":
        return int(number) if number % 1 == 0 and -1e16 < number < 1e16 else number
    try:
        return epoch + to_duration(number) if kind == "date" else to_duration(number)
    except OverflowError:
        return number

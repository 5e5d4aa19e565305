"""The dates of daily games. A day begins at midnight UTC, everywhere."""

from datetime import UTC, date, datetime, timedelta

from tienlen_sim.errors import BadInput


class DayToCome(BadInput):
    """The day has not begun."""


def today() -> date:
    return datetime.now(UTC).date()


def seconds_to_next_day() -> float:
    return 86_400 - datetime.now(UTC).timestamp() % 86_400


def read_day(text: str) -> date:
    """A day that has begun, from `2025-03-09`, `today` or `yesterday`."""
    now = today()
    named = {"today": now, "yesterday": now - timedelta(days=1)}
    try:
        day = named.get(text.strip().lower()) or date.fromisoformat(text.strip())
    except ValueError:
        raise BadInput(
            f"{text[:40]!r} is not a date. Write year-month-day, such as {now}, or yesterday."
        ) from None
    if day > now:
        raise DayToCome(f"{day} has not begun. In UTC, today is {now}.")
    return day

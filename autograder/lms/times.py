"""Read a date and a time as people and programs write them, with a zone or without."""

import os
import re
import time as clock
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache
from typing import NamedTuple

from dateutil import parser as dates
from dateutil import tz

ZONE_OFFSETS = timedelta(hours=14), timedelta(hours=-12)  # the furthest from UTC
TIME_OF_DAY = re.compile(r"\d:\d\d")
# Day, month and year in figures, with the first two in either order.
DATE_IN_FIGURES = re.compile(r"(?<![\d:/.-])(\d\d?)([/.-])(\d\d?)\2(\d\d|\d{4})(?![\d:])")


class Time(NamedTuple):
    """Both parts are in ISO form, without a zone."""

    written: str  # as it was written, if it named no zone
    utc: str  # by its own zone, or else by that of the computer that read it, if that had one

    def in_utc(self, zone: tzinfo | None) -> datetime | None:
        """`zone` is the class's, if it has one. None if no zone is known."""
        if self.written and zone:
            return _to_utc(datetime.fromisoformat(self.written).replace(tzinfo=zone))
        return datetime.fromisoformat(self.utc) if self.utc else None

    @property
    def roughly(self) -> datetime:
        """In UTC if that is known, and otherwise as it was written."""
        return datetime.fromisoformat(self.utc or self.written)

    def is_before(self, other: "Time") -> bool:
        if self.written and other.written:
            return self.written < other.written
        return self.roughly < other.roughly


def exact_time(utc: datetime | None) -> Time | None:
    return Time("", utc.isoformat()) if utc else None


def read_time(text: str, day_first: bool | None = None) -> Time | None:
    """None if it isn't clear. It may end with an offset or a zone, as in Europe/Rome."""
    if not (time := _parsed(text.strip(), day_first)):
        return None
    if time.tzinfo:
        return exact_time(_to_utc(time))
    zone = computer_zone()
    return Time(time.isoformat(), _to_utc(time.replace(tzinfo=zone)).isoformat() if zone else "")


def read_utc(text: str) -> datetime | None:
    """As nbgrader reads a timestamp: one that names no zone is in UTC."""
    time = _parsed(text.strip(), None)
    return _to_utc(time) if time and time.tzinfo else time


def computer_zone() -> tzinfo | None:
    """None if it was left at UTC, which in a container or on a server is no evidence."""
    if named := os.environ.get("TZ"):
        return tz.gettz(named)
    return tz.tzlocal() if clock.timezone or clock.daylight else None


def describe_duration(duration: timedelta) -> str:
    days = duration / timedelta(days=1)
    number, unit = (days, "day") if days >= 1 or not days else (24 * days, "hour")
    return f"{round(number, 2):g} {unit}{'' if round(number, 2) == 1 else 's'}"


@lru_cache(maxsize=4096)
def _parsed(text: str, day_first: bool | None) -> datetime | None:
    in_figures = DATE_IN_FIGURES.search(text)
    if not (in_figures or re.search(r"\d{4}", text)):  # dateutil would supply today's date
        return None
    with suppress(ValueError, OverflowError, OSError):
        text = re.sub(r"(?<!/)(?:UTC|GMT) ?(?=[+-]\d)", "", text)  # dateutil would reverse its sign
        named = re.search(r"\s([A-Za-z]+(/[\w+-]+)+)$", text)
        if zone := named and tz.gettz(named[1]):
            text = text.removesuffix(named[0])
        orders = {day_first} if day_first is not None else {False, True}
        first, *other = {
            dates.parse(text, tzinfos=_zone, dayfirst=order)
            for order in (orders if in_figures else {False})
        }
        if not other and 1 < first.year < 9999:  # as 05/02/2027 has two readings
            return first.replace(tzinfo=first.tzinfo or zone)
    return None


def _zone(name: str | None, offset: int | None) -> object:
    if offset is not None or name is None:
        return offset
    if zone := tz.gettz(name):
        return zone
    raise ValueError(f"no zone is called {name}")


def _to_utc(time: datetime) -> datetime:
    return time.astimezone(UTC).replace(tzinfo=None)

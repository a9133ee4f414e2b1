"""The days and times that a message gives. A weak model cannot count days and makes years up, so the calendar does."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta

from surecall.guard.numerals import MONTHS, WEEKDAYS, in_digits
from surecall.guard.units import CLOCK, DATE, UNITS
from surecall.guard.words import any_of, fold

_MOMENT = re.compile(r"(?P<day>\d{4}-\d\d-\d\d)?([T ]?)(?:(?P<time>\d\d?:\d\d)(:\d\d\S*|Z)?)?")
_AHEAD = {"apres-demain": 2, "day after tomorrow": 2, "avant-hier": -2, "day before yesterday": -2}
_AHEAD |= {"tomorrow": 1, "demain": 1, "yesterday": -1, "hier": -1}
_AHEAD |= dict.fromkeys(("today", "tonight", "aujourd'hui", "ce soir"), 0)
_RELATIVE = any_of("|".join(_AHEAD))
_MONTH = any_of("|".join(MONTHS))
_YEAR_AFTER = re.compile(r"(?:st|nd|rd|th)?,? (\d{4})\b")
_ROUND_HOUR = re.compile(r"\b(?:at|by|around) (\d\d?)\b(?![:.,]\d| ?[ap]\.?m\b)")
_NOON = re.compile(r"(?<!apres[- ])\b(?:noon|midi)\b")
_PAST_COSTS = 8  # a day with no year is the next such day, unless it has only just gone by


def is_written_out(value: str) -> bool:
    """Whether a value is an ISO day, a time, or both."""
    written = _MOMENT.fullmatch(value)
    return bool(written and (written["day"] or written["time"]))


def as_given(value: str, sources: Sequence[str], today: date) -> str | None:
    """Such a value as the sources give it, of which the first is the request. None when they do not."""
    written = _MOMENT.fullmatch(value)
    if written is None or any(value in source for source in sources):
        return value
    day, gap, time, rest = written.groups("")
    times = times_in(sources[0])
    given_day = day and _among(day, [str(one) for one in days_in(sources[0], today)], sources)
    is_whole_day = day and time == "00:00" and not times
    given_time = time if is_whole_day or not time else _among(time.zfill(5), times, sources)
    return None if given_day is None or given_time is None else f"{given_day}{gap}{given_time}{rest}"


def days_in(text: str, today: date) -> list[date]:
    """Each reading of each day: 03/04/2030 gives two."""
    text = fold(text)
    if written := [*_written_days(text, today)]:
        return list(dict.fromkeys(written))
    ahead = [_AHEAD[word] for word in _RELATIVE.findall(text)]
    for at, weekday in enumerate(WEEKDAYS):
        if re.search(rf"\blast (?:{weekday})|(?:{weekday}) dernier", text):
            ahead.append(-((today.weekday() - at - 1) % 7) - 1)
        elif re.search(weekday, text):
            ahead.append((at - today.weekday() - 1) % 7 + 1)
    return [today + timedelta(days) for days in dict.fromkeys(ahead)]


def times_in(text: str) -> list[str]:
    """As HH:MM. With no am or pm, a time in the first half of the day gives two."""
    text = fold(text)
    figures = list(in_digits(text))
    minutes = [value for figure in figures if figure.unit == CLOCK for value in figure.values]
    hours = [figure.values[0] for figure in figures if figure.unit == UNITS["h"] and figure.values]
    hours += [int(hour) + half for hour in _ROUND_HOUR.findall(text) for half in (0, 12)]
    minutes += [hour * 60 for hour in [*hours, *(12 for _ in _NOON.findall(text))]]
    return [f"{int(value) // 60:02}:{int(value) % 60:02}" for value in dict.fromkeys(minutes) if 0 <= value < 24 * 60]


def _among(value: str, given: list[str], sources: Sequence[str]) -> str | None:
    """Of several days, the model may have the right one but for its year."""
    if value in given or (not given and any(value in source for source in sources)):
        return value
    alike = [other for other in given if other[-5:] == value[-5:]] or given
    return alike[0] if len(alike) == 1 else None


def _written_days(text: str, today: date) -> Iterator[date]:
    for figure in in_digits(text):
        if figure.unit != DATE or len(figure.parts) < 2:
            continue
        first, second, *last = map(int, figure.parts)
        if first > 31:
            readings = [(last[0], second, first)]
        else:
            following = _YEAR_AFTER.match(text, figure.end)
            year = last[0] if last else int(following[1]) if following else 0
            readings = [(first, second, year), (second, first, year)]
            if _MONTH.search(text, figure.start, figure.end):
                readings = readings[:1]
            elif not last:  # the month's name stands before the figure
                readings = readings[1:]
        for day, month, year in readings:
            with suppress(ValueError):
                yield date(year + 2000 * (year < 100), month, day) if year else _nearest(month, day, today)


def _nearest(month: int, day: int, today: date) -> date:
    days = (date(today.year + shift, month, day) for shift in (-1, 0, 1))
    return min(days, key=lambda other: max((other - today).days, (today - other).days * _PAST_COSTS))

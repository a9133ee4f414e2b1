"""The time and date anywhere, offline."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from surecall import tool
from surecall.toolbox.aliases import ZONE_NICKNAMES
from surecall.toolbox.gazetteer import find_place, readings
from surecall.toolbox.spelling import fold, short

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

_HERE = {"", "local", "locale", "here", "ici", "now", "maintenant", "current", "current location", "none", "null"}
_TIME_WORDS = re.compile(
    r"^(heure|fuseau horaire) | (standard |daylight |summer )?(time|time zone|timezone)$", re.IGNORECASE
)
_OFFSET = re.compile(r"(?:utc|gmt)?([+-])(0?\d|1[0-4])(?:[:h]?([0-5]\d)|h)?")


@tool(writes=False)
def get_time(city: str = "") -> dict[str, str]:
    """Get the current time and date.

    Args:
        city: City, country or time zone. Omit for local time.
    """
    return time_at(city, datetime.now(UTC))


def time_at(city: str, instant: datetime) -> dict[str, str]:
    """What the clocks of a place show at an instant."""
    zone, about = _zone_of(short(city, "city") if city.strip() else "", instant)
    local = instant.astimezone(zone)
    return {"time": f"{local:%H:%M}", "date": f"{WEEKDAYS[local.weekday()]} {local:%Y-%m-%d}", **about}


def _zone_of(text: str, instant: datetime) -> tuple[tzinfo | None, dict[str, str]]:
    """The time zone, and what to tell the model about the choice."""
    if offset := _OFFSET.fullmatch(text.lower().replace(" ", "").replace("−", "-")):
        shift = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        fixed = timezone(-shift if offset[1] == "-" else shift)
        return fixed, {"zone": str(fixed)}
    name = _TIME_WORDS.sub("", text)
    if fold(name) in _HERE:
        return None, {"zone": f"local time ({instant.astimezone():%Z})"}
    key = next(filter(None, map(ZONE_NICKNAMES.get, readings(name))), None)
    if not key and "/" in text:
        key = _zone_keys().get(text.lower().replace(" ", "_"))
        name = text.rpartition("/")[2]  # models make up zones such as Asia/Beijing
    if key:
        return ZoneInfo(key), {"zone": key}
    place = find_place(name)
    if not place:
        raise LookupError(f"Unknown place {text!r}. Check the spelling, or try the nearest large city or the country.")
    about = {"zone": place.zone, "place": place.name}
    if len({instant.astimezone(ZoneInfo(zone)).utcoffset() for zone in place.area_zones}) > 1:
        about["note"] = "This area has several time zones; other cities may differ."
    return ZoneInfo(place.zone), about


@cache
def _zone_keys() -> dict[str, str]:
    return {key.lower(): key for key in available_timezones()}

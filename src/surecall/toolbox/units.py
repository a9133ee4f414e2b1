"""Units and durations, on pint."""

import math
import re
import threading
from decimal import Decimal
from functools import cache
from typing import Any

from surecall import tool
from surecall.toolbox.spelling import by_spelling, fold, plain_numbers, short

SHOWN_DIGITS = 6

# French names, and short forms that pint would read as something else: to it, "C" is a coulomb and "mb" a millibarn.
_UNITS = by_spelling(
    {
        "degC": "c, celsius, centigrade, degc",
        "degF": "f, fahrenheit, degf",
        "kelvin": "k, kelvin",
        "second": "s, seconde",
        "minute": "mn, min, minute",
        "hour": "h, hr, heure, hour, h min, hh mm, hours minute, heures minute, hours and minute, heures et minute",
        "day": "j, jour",
        "week": "semaine",
        "month": "mois",
        "year": "an, annee",
        "meter": "m",
        "millimeter": "mm",
        "inch": "pouce",
        "foot": "pied",
        "mile": "mille",
        "nautical_mile": "mille marin, milles marin, mille nautique, milles nautique, nautical mile",
        "knot": "noeud",
        "kph": "kmh",
        "gram": "g, gramme",
        "milligram": "mg, milligramme",
        "kilogram": "kilo, kilogramme",
        "pound": "livre",
        "ounce": "once",
        "milliliter": "ml",
        "fluid_ounce": "fl oz, fluid ounce",
        "cup": "tasse",
        "tablespoon": "cuillere a soupe, cuilleres a soupe",
        "teaspoon": "cuillere a cafe, cuilleres a cafe",
        "kWh": "kwh",
        "byte": "octet",
        "kilobyte": "ko, kb",
        "megabyte": "mo, mb",
        "gigabyte": "go, gb",
        "terabyte": "to, tb",
        "degree": "degre",
    }
)
_BITS = {"Kb": "kilobit", "Mb": "megabit", "Gb": "gigabit"}
_POWERS = ((r"(?:square|sq) (.+)|(.+?) ?(?:carres?|2)", 2), (r"cubic (.+)|(.+?) ?(?:cubes?|3)", 3))
_LOADING = threading.Lock()
_TERM = re.compile(r"(\d+\.?\d*(?:e[+-]?\d+)?|\.\d+)\s*((?:[^\d]|(?<=m)[23]$)*)")


@tool(writes=False)
def convert_units(value: str, from_unit: str, to_unit: str) -> str:
    """Convert a duration or a measure to another unit, such as minutes to hours."""
    from pint import PintError

    target = _unit(to_unit)
    try:
        amount = float(_quantity(short(str(value), "value"), from_unit).to(target).magnitude)
    except PintError:
        raise ValueError(f"Cannot convert {value} {from_unit} to {to_unit}. Give two units of the same kind.") from None
    if not math.isfinite(amount):
        raise ValueError(f"{value} is too large to convert.")
    if target == _registry().hour and abs(amount) >= 1 / 60:
        return _hours_and_minutes(amount)
    digits = max(SHOWN_DIGITS, len(f"{abs(amount):.0f}") + 2)
    is_temperature = target.dimensionality == _registry().kelvin.dimensionality
    rounded = round(amount, 9) + 0.0 if is_temperature else amount  # 32 °F is 0 °C, not 5.7e-14
    return f"{Decimal(f'{rounded:.{min(digits, 15)}g}'):f} {to_unit.strip()}"


def _quantity(value: str, default_unit: str) -> Any:
    """Read "148", "148 minutes", "2 h 28", "2:28" or "5 ft 11 in". A unit written in the value prevails."""
    text = plain_numbers(value.replace("−", "-"))
    sign, text = (-1, text[1:].lstrip()) if text.startswith("-") else (1, text.lstrip("+"))
    if fraction := re.match(r"(?:(\d+) )?(\d+)/([1-9]\d*)", text):
        text = f"{int(fraction[1] or 0) + int(fraction[2]) / int(fraction[3])}{text[fraction.end() :]}"
    if ":" in text:
        text = text.replace(":", " h " if text.count(":") > 1 else f" {default_unit} ", 1).replace(":", " min ")
    if not _TERM.match(text):
        raise ValueError(f"{value!r} is not a number. Give the value as a number, such as 12.5.")
    units, parts = _registry(), list[Any]()
    for number, written in _TERM.findall(text):
        if name := re.sub(r"\b(and|et)\s*$", "", written).strip(" ,"):
            unit = _unit(name)
        elif not parts:
            unit = _unit(default_unit)
        else:
            unit = {units.hour: units.minute, units.minute: units.second, units.foot: units.inch}.get(parts[-1].units)
        if unit is None or re.search(r"[-+*]", written):
            raise ValueError(f"Cannot read {value!r}. Give the value as one number, such as 12.5.")
        parts.append(units.Quantity(sign * float(number), unit))
    return sum(parts[1:], parts[0])


def _unit(text: str) -> Any:
    top, *bottoms = re.split(r"/| per | par | [àa] l['’]", short(text, "unit"))
    unit = _simple_unit(top.strip())
    for bottom in bottoms:
        unit /= _simple_unit(bottom.strip())
    return unit


def _simple_unit(text: str) -> Any:
    name = re.sub(r"^(en|in|to) |^(degrees?|degres?|deg) ", "", fold(text.replace("º", "°")))
    for pattern, power in _POWERS:
        if raised := re.fullmatch(pattern, name):
            return _simple_unit(raised[1] or raised[2]) ** power
    # Case tells mW from MW, so the text as typed comes before its folded form.
    known = _BITS.get(text) or _UNITS.get(name) or (_UNITS.get(name.removesuffix("s")) if len(name) > 3 else None)
    for spelling in (known, text, name.replace(" ", "_")):
        if spelling and spelling.isidentifier() and _registry().parse_unit_name(spelling):
            return _registry().Unit(spelling)
    raise ValueError(f"Unknown unit {text!r}. Use a unit such as minutes, km, kg or °C. Currencies are not supported.")


def _hours_and_minutes(hours: float) -> str:
    minutes, seconds = divmod(round(abs(hours) * 3600), 60)
    text = f"{'-' if hours < 0 else ''}{minutes // 60} h"
    if seconds:
        return f"{text} {minutes % 60:02d} min {seconds:02d} s"
    return f"{text} {minutes % 60:02d}" if minutes % 60 else text


def _registry() -> Any:
    with _LOADING:  # two first calls at once would each build one, and units of two registries do not mix
        return _load_registry()


@cache
def _load_registry() -> Any:
    from pint import UnitRegistry

    return UnitRegistry()

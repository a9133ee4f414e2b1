"""The units that answers and results are written in. A table, since importing pint takes longer than a whole run."""

from typing import NamedTuple

from surecall.guard.words import words_of


class Unit(NamedTuple):
    dimension: str
    size: float = 0.0  # in the dimension's base unit; 0 when only the dimension is known
    zero: float = 0.0

    def convert(self, value: float, to: "Unit") -> float:
        return (value * self.size + self.zero - to.zero) / to.size


NO_UNIT = Unit("")
DATE = Unit("date")
CLOCK = Unit("clock")  # minutes since midnight, or a duration written the same way
PERCENT = Unit("percent", 1)
MINUTE = Unit("duration", 60)
MONEY = Unit("money", 1)
UNLISTED = Unit("unlisted")  # letters that follow the digits and are not in the table

_SPELLINGS = {
    Unit("temperature"): "°|degree|degre|deg",
    Unit("temperature", 1): "°c|° c|℃|c|celsius|degrees celsius|degres celsius|degrees c",
    Unit("temperature", 5 / 9, -160 / 9): "°f|° f|℉|f|fahrenheit|degrees fahrenheit|degres fahrenheit|degrees f",
    Unit("temperature", 1, -273.15): "kelvin",
    Unit("length", 0.001): "mm|millimeter|millimetre",
    Unit("length", 0.01): "cm|centimeter|centimetre",
    Unit("length", 0.0254): "inch|inches|pouce",
    Unit("length", 0.3048): "ft|foot|feet|pied",
    Unit("length", 0.9144): "yd|yard",
    Unit("length", 1): "m|meter|metre",
    Unit("length", 1000): "km|kilometer|kilometre",
    Unit("length", 1609.344): "mi|mile",
    Unit("length", 1852): "nautical mile|milles marin",
    Unit("area", 0.092903): "sq ft|sqft|ft²|square feet|pieds carre",
    Unit("area", 1): "m²|m2|sqm|square meter|square metre|metres carre",
    Unit("area", 4046.86): "acre",
    Unit("area", 1e4): "ha|hectare",
    Unit("area", 1e6): "km²|km2|square kilometer|square kilometre",
    Unit("area", 2589988): "sq mi|square mile",
    Unit("mass", 0.001): "mg",
    Unit("mass", 1): "g|gram|gramme",
    Unit("mass", 28.3495): "oz|ounce",
    Unit("mass", 453.592): "lb|lbs|pound|livre",
    Unit("mass", 1000): "kg|kilo|kilogram|kilogramme",
    Unit("mass", 1e6): "ton|tons|tonne",
    Unit("volume", 0.001): "ml|milliliter|millilitre",
    Unit("volume", 0.01): "cl",
    Unit("volume", 0.2366): "cup|cups|tasse",
    Unit("volume", 1): "liter|litre",
    Unit("volume", 3.78541): "gal|gallon",
    Unit("speed", 1): "km/h|kmh|kph|kilometers per hour|kilometres per hour|kilometres par heure",
    Unit("speed", 1.609344): "mph|miles per hour",
    Unit("speed", 1.852): "knot|noeud",
    Unit("speed", 3.6): "m/s|mps|meters per second",
    Unit("duration", 0.001): "ms|millisecond|milliseconde",
    Unit("duration", 1): "s|sec|second|seconde",
    MINUTE: "min|mins|mn|minute",
    Unit("duration", 3600): "h|hr|hrs|hour|heure",
    Unit("duration", 86400): "day|days|jour|night|nuit",
    Unit("duration", 604800): "week|semaine",
    Unit("duration", 2629800): "month|mois",
    Unit("duration", 31557600): "years|ans",
    Unit("data", 1): "byte|octet",
    Unit("data", 1e3): "kb|ko|kilobyte",
    Unit("data", 1e6): "mb|mo|megabyte",
    Unit("data", 1e9): "gb|go|gigabyte",
    Unit("data", 1e12): "tb|terabyte",
    Unit("data", 2**10): "kib",
    Unit("data", 2**20): "mib",
    Unit("data", 2**30): "gib",
    Unit("energy", 1): "wh",
    Unit("energy", 1e3): "kwh",
    Unit("energy", 1e6): "mwh",
    Unit("pressure", 1): "hpa|mbar",
    Unit("pressure", 33.8639): "inhg",
    Unit("pressure", 68.9476): "psi",
    Unit("pressure", 1000): "bar",
    MONEY: "€|$|£|¥|eur|usd|gbp|chf|cad|jpy|euro|dollar|yen|franc",
    Unit("money", 0.01): "cents|centime",
    PERCENT: "%|percent|per cent|pour cent|pct",
}
UNITS = {
    spelling + plural: unit
    for unit, spellings in _SPELLINGS.items()
    for spelling in spellings.split("|")
    for plural in (("", "s") if len(spelling) > 3 else ("",))
}
_QUANTITIES = {
    word: Unit(dimension)
    for dimension, words in {
        "temperature": "temp temperature",
        "length": "distance length height altitude elevation depth width hauteur longueur",
        "mass": "weight mass poids",
        "speed": "speed wind vitesse vent",
        "duration": "duration duree runtime elapsed uptime delay",
        "money": "price prix amount montant cost cout balance solde fee salary revenue budget",
        "percent": "humidity humidite probability chance percentage",
    }.items()
    for word in words.split()
}


def units_of(dimension: str) -> list[Unit]:
    return [unit for unit in _SPELLINGS if unit.dimension == dimension and unit.size]


def unit_of_field(name: str) -> Unit:
    """What a field's name says of its unit: `temp_c` all of it, `price` the dimension, `temp_min` no minutes."""
    words = words_of(name)
    quantity = next((_QUANTITIES[word] for word in reversed(words) if word in _QUANTITIES), NO_UNIT)
    last = words[-1] if words else ""
    if "per" in words or "par" in words:
        return quantity
    if last == "min":
        return MINUTE if quantity.dimension == "duration" else quantity
    unit = UNITS.get(last) if len(words) > 1 or len(last) > 3 or last == "km" else None
    if not unit:
        return quantity
    return unit if quantity.dimension in ("", unit.dimension) else NO_UNIT

"""Cities and countries by their French and English names, offline. Country names come from the Unicode CLDR."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from surecall.toolbox.aliases import COUNTRY_NICKNAMES, MAIN_CITY_OF_REGION, US_STATES_IN_FRENCH
from surecall.toolbox.geonames import City, cities_starting_with, cities_where, table
from surecall.toolbox.spelling import fold

# GeoNames mixes translations with nicknames and former names, so these count for less than a city's own name.
OTHER_NAME_WEIGHT = 1 / 30
LARGER_THAN_A_STATE = 500_000  # "Washington" is the city, "Florida" is not the town in Cuba
MAX_AREA_WORDS = 7

_LEADING_WORD = re.compile(r"(a|au|aux|en|de|du|d|in|at|the|le|la|les|l|ville|city|of) ")


@dataclass(frozen=True)
class Place:
    name: str
    latitude: float
    longitude: float
    zone: str = ""
    population: int = 0
    area_zones: frozenset[str] = frozenset()  # set when this city stands for a country or a state


def find_place(text: str) -> Place | None:
    """The largest city of exactly that name, or the main city of that country or region."""
    for name in readings(text):
        if place := _whole_name(name) or _name_and_area(name):
            return place
    # "Munich, Bavaria, Germany": outside the United States, the data names no provinces.
    city, *areas = text.split(",")
    if len(areas) > 1 and country_code(areas[-1]) not in (None, "US"):
        return find_place(f"{city},{areas[-1]}")
    return None


def readings(text: str) -> Iterator[str]:
    """The folded text, then the same without each leading word such as "à" or "the"."""
    name = fold(re.sub(r"(?<=\b\w)\.(?=\w\b)", "", text))  # U.S.A. is USA
    yield name
    while leading := _LEADING_WORD.match(name):
        name = name[leading.end() :]
        yield name


def country_code(name: str) -> str | None:
    return next(filter(None, map(_country_codes().get, readings(name))), None)


def _whole_name(name: str) -> Place | None:
    if name in MAIN_CITY_OF_REGION:
        return _name_and_area(fold(MAIN_CITY_OF_REGION[name]))
    if code := _country_codes().get(name):
        capital = table("countries").get(code, {}).get("capital", "")
        cities = cities_where("countrycode", code)
        return _main_city(cities, [city for city in _cities_named(fold(capital)) if city["countrycode"] == code])
    namesakes = _cities_named(name)
    state = _state_codes().get(name)
    if state and not (namesakes and namesakes[0]["population"] > LARGER_THAN_A_STATE):
        return _main_city([city for city in cities_where("admin1code", state) if _state_of(city)], [])
    return _place(namesakes[0]) if namesakes else None


def _name_and_area(text: str) -> Place | None:
    """Read "paris texas" and "portland oregon usa": every word after the city must agree with it."""
    words = text.split()
    for cut in range(len(words) - 1, max(0, len(words) - MAX_AREA_WORDS - 1), -1):
        for city in _cities_named(" ".join(words[:cut])):
            if _lies_in(city, words[cut:]):
                return _place(city)
    return None


def _lies_in(city: City, words: list[str]) -> bool:
    for cut in range(len(words), 0, -1):
        if any(_is_area_of(city, area) for area in readings(" ".join(words[:cut]))):
            return cut == len(words) or _lies_in(city, words[cut:])
    return False


def _is_area_of(city: City, area: str) -> bool:
    if city["countrycode"] in (area.upper(), _country_codes().get(area)):
        return True
    if state := _state_of(city):
        return state in (area.upper(), _state_codes().get(area))
    name, _, country = MAIN_CITY_OF_REGION.get(area, "").partition(", ")
    region = (city["countrycode"], city["admin1code"])
    return city["countrycode"] == country and any(
        (main["countrycode"], main["admin1code"]) == region for main in _cities_named(fold(name))
    )


def _main_city(cities: list[City], capitals: list[City]) -> Place | None:
    if not cities:
        return None
    main = capitals[0] if capitals else max(cities, key=lambda city: city["population"])
    return _place(main, frozenset(city["timezone"] for city in cities))


def _place(city: City, area_zones: frozenset[str] = frozenset()) -> Place:
    country = table("countries")[city["countrycode"]]["name"]
    name = ", ".join(dict.fromkeys(filter(None, (city["name"], _state_of(city), country))))
    return Place(name, city["latitude"], city["longitude"], city["timezone"], city["population"], area_zones)


def _state_of(city: City) -> str | None:
    return city["admin1code"] if city["countrycode"] == "US" else None


def _cities_named(name: str) -> list[City]:
    """The likeliest first."""
    key = _key(name)
    found = _index(key[:2]).get(key, ()) if key[:1].isalpha() else ()
    return [city for _, city in sorted(found, key=lambda weighted: -weighted[0])]


def _key(folded: str) -> str:
    return f" {folded}".replace(" st ", " saint ").replace(" ste ", " sainte ")[1:]


@lru_cache(maxsize=64)
def _index(letters: str) -> dict[str, list[tuple[float, City]]]:
    """Cities with their weight, under each of their names. Complete only for names that start with these letters."""
    index: dict[str, list[tuple[float, City]]] = {}
    capital = letters[0].upper()
    for city in cities_starting_with(letters):
        index.setdefault(_key(fold(city["name"])), []).append((city["population"], city))
        for other in city["alternatenames"]:
            if other[:1] == capital and not other.isupper():  # capitals alone are airport codes
                index.setdefault(_key(fold(other)), []).append((city["population"] * OTHER_NAME_WEIGHT, city))
    return index


@cache
def _country_codes() -> dict[str, str]:
    from babel import Locale

    countries = table("countries")
    names = [(code, country["name"]) for code, country in countries.items()]
    names += [entry for language in ("en", "fr") for entry in Locale(language).territories.items()]
    return {fold(name): code for code, name in names if code in countries} | COUNTRY_NICKNAMES


@cache
def _state_codes() -> dict[str, str]:
    return {fold(state["name"]): code for code, state in table("us_states").items()} | US_STATES_IN_FRENCH

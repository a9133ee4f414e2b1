"""Coordinates for a name: cities offline; villages, parks, mountains and islands from Open-Meteo's geocoder."""

import re
from dataclasses import dataclass, field

from surecall.toolbox.gazetteer import Place, country_code, find_place, readings
from surecall.toolbox.spelling import fold, short
from surecall.toolbox.web import Service

GEOCODER = Service("Open-Meteo's place search", "https://geocoding-api.open-meteo.com", "SURECALL_GEOCODING_URL")
LARGE_TOWN = 50_000  # a smaller one may share its name with a better-known island or mountain
LANDMARK_POPULATION = 5_000  # what a national park or a mountain weighs against a town of the same name

_NATURAL_FEATURES = {"PRK", "MT", "MTS", "PK", "PKS", "ISL", "ISLS", "FLLS", "GLCR", "VALS", "CAPE"}  # GeoNames codes
_KIND_WORDS = re.compile(
    r"\b(national park|national reserve|game reserve|conservation area|parc national|reserve nationale|parc|reserve"
    r"|mount|mont|mt|islands?|iles?)\b"
)


@dataclass
class _Candidate:
    place: Place
    is_natural: bool
    country: str
    areas: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)

    def weight(self) -> float:
        if not self.is_natural:
            return self.place.population
        is_national = any("national" in name for name in self.names)
        return max(self.place.population, LANDMARK_POPULATION) + is_national

    def lies_in(self, area: str) -> bool:
        return self.country in (area.strip().upper(), country_code(area)) or not self.areas.isdisjoint(readings(area))


def locate(text: str) -> Place:
    """The best-known place of that name. A name that is merely similar is suggested, never taken."""
    text = short(text, "place")
    town = find_place(text)
    if town and (town.population >= LARGE_TOWN or town.area_zones):
        return town
    name, *areas = [part.strip() for part in re.split(r"[,()]", text) if part.strip()] or [text]
    similar: list[_Candidate] = []
    for query in _queries(name):
        candidates = [found for found in _search(query) if all(map(found.lies_in, areas))]
        if best := _best_match(name, candidates):
            return town if town and town.population > best.weight() else best.place
        similar += candidates
    if town:
        return town
    if similar:
        names = "; ".join(dict.fromkeys(found.place.name for found in similar[:3]))
        raise LookupError(f"No place is named exactly {text!r}. Similar names: {names}.")
    raise LookupError(f"Unknown place {text!r}. Check the spelling, or try the nearest town.")


def _queries(name: str) -> list[str]:
    """The geocoder matches the start of a name, so try it as typed, without its article, then without its kind."""
    typed = re.sub(r"(?i)^(à|au|aux|du|de|in|at|the) ", "", name)
    queries = {fold(typed): typed}
    for shorter in (re.sub(r"(?i)^(les? |la |l['’])", "", typed), _core(name)):
        queries.setdefault(fold(shorter), shorter)
    return [query for query in queries.values() if query]


def _best_match(name: str, candidates: list[_Candidate]) -> _Candidate | None:
    """The geocoder ranks any hamlet above a park, and knows a park only by its full name: its order is no guide."""
    spellings, core = set(readings(name)), _core(name)
    exact = [found for found in candidates if spellings & found.names]
    landmarks = [found for found in candidates if found.is_natural and core in map(_core, found.names)]
    states_its_kind = core not in spellings
    if matches := exact if exact and states_its_kind else exact + landmarks:
        return max(matches, key=_Candidate.weight)
    towns = [  # "Chamonix" for Chamonix-Mont-Blanc
        found
        for found in candidates
        if found.place.population >= LANDMARK_POPULATION and any(full.startswith(f"{core} ") for full in found.names)
    ]
    return towns[0] if len(towns) == 1 and not states_its_kind else None


def _core(name: str) -> str:
    """A name without its kind: "Parc national du Mercantour" and "Mercantour National Park" are both "mercantour"."""
    *_, bare = readings(_KIND_WORDS.sub(" ", fold(name)))
    return bare


def _search(query: str) -> list[_Candidate]:
    candidates: dict[int, _Candidate] = {}
    for language in ("en", "fr"):  # a search knows one language's names
        with GEOCODER.reply("/v1/search", {"name": query, "count": 100, "language": language}) as reply:
            for row in reply.get("results", ()):  # empty and zero fields are left out, here and below
                areas = [row[key] for key in ("admin1", "country") if key in row]
                name = ", ".join(dict.fromkeys([row["name"], *areas]))
                latitude, longitude = float(row.get("latitude", 0)), float(row.get("longitude", 0))
                place = Place(name, latitude, longitude, population=int(row.get("population", 0)))
                new = _Candidate(place, row.get("feature_code") in _NATURAL_FEATURES, row.get("country_code", ""))
                candidate = candidates.setdefault(row["id"], new)
                candidate.names.add(fold(row["name"]))
                candidate.areas.update(map(fold, [*areas, row.get("admin2", "")]))
    return list(candidates.values())

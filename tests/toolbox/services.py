"""A loopback server that follows the published APIs of Open-Meteo and Wikidata.

    with services() as environment:
        subprocess.run([...], env=os.environ | environment)

Its rows are fixtures written for these tests, not recordings. The weather is invented.
"""

import json
import re
import threading
import time
import unicodedata
from contextlib import contextmanager, suppress
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

VARIABLES = (
    "SURECALL_OPEN_METEO_URL",
    "SURECALL_GEOCODING_URL",
    "SURECALL_WIKIDATA_URL",
    "SURECALL_WIKIDATA_QUERY_URL",
)
PLACE_FIELDS = ("name", "latitude", "longitude", "feature_code", "country_code", "country", "admin1", "population")
# In the geocoder's order: populated places first, whatever their size.
PLACES = [
    ("Nairobi", -1.28333, 36.81667, "PPLC", "KE", "Kenya", "Nairobi County", 4397073),
    ("Paris", 48.85341, 2.3488, "PPLC", "FR", "France", "Île-de-France", 2138551),
    ("Paris", 33.66094, -95.55551, "PPLA2", "US", "United States", "Texas", 24782),
    ("Giverny", 49.07613, 1.53167, "PPL", "FR", "France", "Normandy", 548),
    ("Chamonix-Mont-Blanc", 45.92375, 6.86933, "PPL", "FR", "France", "Rhône-Alpes", 10614),
    ("Serengeti", -3.9, 39.6, "PPL", "KE", "Kenya", "", 0),  # an invented hamlet, to mislead
    ("Serengeti-Park", 52.75, 9.62, "AMUS", "DE", "Germany", "Lower Saxony", 0),
    ("Serengeti National Park", -2.33333, 34.83333, "PRK", "TZ", "Tanzania", "", 0),
    ("Nairobi National Park", -1.37333, 36.85889, "PRK", "KE", "Kenya", "Nairobi County", 0),
    ("Mount Kenya", -0.15083, 37.3075, "MT", "KE", "Kenya", "", 0),
    ("Equator Camp", 0, 36.0, "PPL", "KE", "Kenya", "", 0),
]
FRENCH_NAMES = {"Mount Kenya": "Mont Kenya", "Serengeti National Park": "Parc national du Serengeti"}
CURRENT = {"temperature_2m": 18.5, "weather_code": 2, "relative_humidity_2m": 64, "wind_speed_10m": 11.2}
DAILY = {
    "weather_code": 61,
    "temperature_2m_min": 11.0,
    "temperature_2m_max": 20.0,
    "precipitation_probability_max": 70,
}
# Item number: labels, and for a film its sitelinks, directors, release years and durations in minutes.
ITEMS = {
    900001: ({"en": "inception"}, None),
    25188: ({"en": "Inception", "fr": "Inception"}, (100, ["Christopher Nolan"], [2010], [148])),
    900002: ({"en": "Dune"}, (50, ["David Lynch"], [1984, 1985], [137, 177])),
    900003: ({"en": "Dune"}, (70, ["Denis Villeneuve"], [2021], [155])),
    900004: ({"en": "The Matrix", "fr": "Matrix"}, (110, ["Lana Wachowski", "Lilly Wachowski"], [1999], [136])),
    900005: ({"en": "Blade Runner 2049"}, (60, ["Denis Villeneuve"], [2017], [163])),
    900006: ({"fr": "L'Été d'Ada"}, (1, ["Q900007"], [], [])),
}


def _starts(name, typed):
    name, typed = (unicodedata.normalize("NFKD", text).encode("ascii", "ignore").lower() for text in (name, typed))
    return len(typed) > 1 and name.startswith(typed)


def _search_places(query, today):
    results = []
    for number, values in enumerate(PLACES, 1):
        row = {"id": number} | {key: value for key, value in zip(PLACE_FIELDS, values, strict=True) if value}
        if query.get("language") == "fr":
            row["name"] = FRENCH_NAMES.get(row["name"], row["name"])
        if _starts(values[0], query["name"]) or _starts(row["name"], query["name"]):
            results.append(row)
    return {"generationtime_ms": 0.5} | ({"results": results[: int(query.get("count", 10))]} if results else {})


def _forecast(query, today):
    def in_unit(name, value):
        is_converted = name.startswith("temperature") and query.get("temperature_unit") == "fahrenheit"
        return round(value * 1.8 + 32, 1) if is_converted else value

    reply = {"latitude": float(query["latitude"]), "longitude": float(query["longitude"])}
    if "current" in query:
        values = {name: in_unit(name, CURRENT[name]) for name in query["current"].split(",")}
        reply["current"] = {"time": f"{today}T12:00", "interval": 900, **values}
    if "daily" in query:
        days = range(int(query.get("forecast_days", 7)))
        reply["daily"] = {"time": [str(today + timedelta(ahead)) for ahead in days]}
        for name in query["daily"].split(","):
            rise = name == "temperature_2m_max"  # a degree a day, so that days can be told apart
            reply["daily"][name] = [in_unit(name, DAILY[name] + rise * n) if n < 15 else None for n in days]
    return reply


def _search_items(query, today):
    if query["action"] != "wbsearchentities":
        return {"error": {"code": "badvalue"}}
    found = []
    for number, (labels, _) in ITEMS.items():
        language = query["language"] if query["language"] in labels else "en"
        if _starts(label := labels.get(language, ""), query["search"]):
            match = {"type": "label", "language": language, "text": label}
            found.append({"id": f"Q{number}", "label": label, "match": match})
    return {"searchinfo": {"search": query["search"]}, "search": found, "success": 1}


def _film_facts(query, today):
    """Answers for the items of the VALUES clause; it does not evaluate SPARQL."""
    rows = []
    for number in re.findall(r"wd:Q(\d+)", re.search(r"VALUES \?film \{(.*?)\}", query["query"])[1]):
        articles, directors, years, minutes = ITEMS[int(number)][1] or (0, [], [], [])
        rows += [
            {"film": f"http://www.wikidata.org/entity/Q{number}", "articles": articles, "directorLabel": director}
            | ({"released": f"{year}-01-01T00:00:00Z"} if year else {})
            | ({"seconds": length * 60} if length else {})
            for director in directors
            for year in years or [None]
            for length in minutes or [None]
        ]
    bindings = [
        {name: {"type": "uri" if name == "film" else "literal", "value": str(value)} for name, value in row.items()}
        for row in rows
    ]
    return {
        "head": {"vars": re.findall(r"\?(\w+)", query["query"].split("WHERE")[0])},
        "results": {"bindings": bindings},
    }


ROUTES = {"/v1/search": _search_places, "/v1/forecast": _forecast, "/w/api.php": _search_items, "/sparql": _film_facts}
FAULTS = {
    "failed": (500, b'{"error": true, "reason": "Internal error"}'),
    "limited": (429, b'{"error": true, "reason": "Daily API request limit exceeded."}'),
    "html": (200, b"<html>Sign in to this network</html>"),
    "misshapen": (200, b"[1, 2]"),
    "oversized": (200, b" " * 3_000_000 + b"{}"),
    "slow": (200, b"{}"),
    "trickling": (200, b" " * 100 + b"{}"),
}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, fault = urlsplit(self.path), self.server.fault
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        self.server.requests.append((url.path, query))
        try:
            status, body = FAULTS.get(fault) or (200, json.dumps(ROUTES[url.path](query, self.server.today)).encode())
        except (KeyError, ValueError) as error:
            status, body = 400, json.dumps({"error": True, "reason": f"Invalid value {error}"}).encode()
        if fault == "slow":
            time.sleep(2)
        with suppress(ConnectionError):  # the client gives up on slow and oversized replies
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            while fault == "trickling" and body:
                self.wfile.write(body[:1])
                body = body[1:]
                time.sleep(0.02)
            self.wfile.write(body)

    def log_message(self, *args):
        pass


@contextmanager
def services(fault=None, today=None, requests=None):
    """Yield the environment variables that point the tools here. `fault` is a key of FAULTS."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.fault, server.today = fault, today or date.today()
        server.requests = [] if requests is None else requests
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield dict.fromkeys(VARIABLES, f"http://127.0.0.1:{server.server_port}")
        finally:
            server.shutdown()

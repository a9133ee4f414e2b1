"""The straight-line distance between two places."""

from math import asin, cos, radians, sin, sqrt

from surecall import tool
from surecall.toolbox.gazetteer import Place
from surecall.toolbox.geocoding import locate

EARTH_RADIUS_KM = 6371.0088


@tool(writes=False)
def get_distance(origin: str, destination: str) -> dict[str, str | float]:
    """Get the straight-line distance between two places."""
    start, end = locate(origin), locate(destination)
    km = _great_circle_km(start, end)
    return {"straight_line_km": round(km) if km >= 10 else round(km, 1), "from": start.name, "to": end.name}


def _great_circle_km(start: Place, end: Place) -> float:
    north, east = radians(end.latitude - start.latitude), radians(end.longitude - start.longitude)
    haversine = sin(north / 2) ** 2 + cos(radians(start.latitude)) * cos(radians(end.latitude)) * sin(east / 2) ** 2
    return 2 * EARTH_RADIUS_KM * asin(min(1, sqrt(haversine)))

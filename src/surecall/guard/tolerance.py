"""Which true values a written figure is a fair telling of."""

import re
from collections.abc import Iterator

from surecall.guard.arithmetic import Pool
from surecall.guard.numerals import Figure
from surecall.guard.units import CLOCK, DATE, MINUTE, NO_UNIT, UNITS
from surecall.guard.words import any_of

_ROUGHLY = re.compile(
    r"(?:\b(?:about|around|roughly|approx\w*\.?|nearly|almost|over|under|than|close to|some|environ|pres d[e']"
    r"|presque|plus de|moins de|autour de|a peu pres|quelque|the|low|mid|high)|[~≈])[ *$€£]*\Z"
)
_BELOW_ZERO = any_of("minus|below|negative|moins|sous|dessous|colder|cooler|down|drop\\w*")
_JOINS = (" ", " and ", " et ", ", ", ", and ")


def joined(figures: list[Figure], text: str) -> Iterator[Figure]:
    """The figures, with "2 hours and 28 minutes" as one."""
    for at, figure in enumerate(figures):
        following = figures[at + 1] if at + 1 < len(figures) else None
        if following and figure.unit == UNITS["ft"] and following.unit == NO_UNIT:
            following = following._replace(unit=UNITS["inch"])
        if (
            following
            and figure.values
            and following.values
            and figure.unit.dimension == following.unit.dimension != "temperature"
            and figure.unit.size > following.unit.size > 0
            and following.values[0] * following.unit.size < figure.unit.size
            and text[figure.end : following.start] in _JOINS
        ):
            total = figure.unit.convert(figure.values[0], following.unit) + following.values[0]
            parts = (*(figure.parts or figure.values[:1]), following.values[0])
            figures[at + 1] = Figure((total,), (1,), following.unit, figure.start, following.end, parts=parts)
        else:
            yield figure


def in_pool(figure: Figure, text: str, pool: Pool, *, guess_units: bool = True) -> bool:
    """Whether the pool has a value that this figure of `text` tells, rounded or converted."""
    if figure.unit == DATE:
        return all(pool.holds(n, n, NO_UNIT) or pool.holds(n + 2000, n + 2000, DATE) for n in figure.parts)
    if figure.unit == CLOCK:
        minutes, slack = figure.values[0], 8 if _is_rough(figure, text) else 0.5
        return (
            any(pool.holds(value - slack, value + slack, CLOCK) for value in figure.values)
            or pool.holds(minutes - slack, minutes + slack, MINUTE)
            or (guess_units and pool.may_convert(minutes - 0.5, minutes + 0.99, MINUTE))
        )
    for low, high in _ranges(figure, text):
        if pool.holds(low, high, figure.unit) or (guess_units and pool.may_convert(low, high, figure.unit)):
            return True
    if figure.unit == UNITS["h"] and figure.values:  # "15 h" is also a time of day
        return any(pool.holds(hour * 60, hour * 60, CLOCK) for hour in (figure.values[0], figure.values[0] + 12))
    if figure.values and not (figure.parts and figure.unit.dimension in ("", "duration")):
        return False
    return all(pool.holds_about(part) for part in figure.parts)


def _is_rough(figure: Figure, text: str) -> bool:
    return bool(_ROUGHLY.search(text, max(figure.start - 20, 0), figure.start))


def _ranges(figure: Figure, text: str) -> Iterator[tuple[float, float]]:
    """The true values of which the figure would be a fair rounding."""
    rough = _is_rough(figure, text)
    for value, step in zip(figure.values, figure.steps, strict=True):
        size, place = abs(value), step
        while step >= 1 and size and (rough or not is_year(figure)) and size % (place * 10) == 0:
            place *= 10
        if rough:
            below = above = max(step * 0.99, min(place, size * 0.12), size * 0.01)
        else:
            below = (place if size >= 10 * place else step) / 2  # 18,000 is rounded; 20 is taken at its word
            above = step * 0.99 if step < 1 else below  # decimals may be cut off
        signed = figure.unit.dimension == "temperature" and not _BELOW_ZERO.search(text)
        if value >= 0 or not signed:
            yield size - below, size + above
        if value < 0 or not signed:
            yield -size - above, -size + below


def is_year(figure: Figure) -> bool:
    return figure.unit == NO_UNIT and figure.end - figure.start == 4 and any(1000 <= v <= 2100 for v in figure.values)

"""Which values follow from a set of figures: by conversion, or by a step of arithmetic."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, combinations, permutations
from math import prod

from surecall.guard.numerals import Figure
from surecall.guard.units import CLOCK, DATE, MINUTE, NO_UNIT, PERCENT, Unit, units_of

MAX_OPERANDS = 40  # past this, nearly any number is the sum or difference of some pair
_MAX_TRIPLE_OPERANDS = 8
_BINARY_SLACK = 1.1  # a "gigabyte" is often 2**30 bytes


class Pool:
    """Values by unit, to be searched for a range."""

    def __init__(self, values: Iterable[tuple[float, Unit]]) -> None:
        self._by_unit: dict[Unit, list[float]] = defaultdict(list)
        for value, unit in values:
            self._by_unit[unit].append(value)
        for held in self._by_unit.values():
            held.sort()

    @classmethod
    def of(cls, figures: Iterable[Figure]) -> "Pool":
        return cls(pair for figure in figures for pair in _values(figure))

    def holds(self, low: float, high: float, unit: Unit) -> bool:
        """Whether a value is in this range, as it stands or converted to `unit`."""
        for other in self._by_unit:
            if other.dimension == unit.dimension and other.size and unit.size:
                slack = _BINARY_SLACK if unit.dimension == "data" else 1
                if self._has(other, unit.convert(low, other) / slack, unit.convert(high, other) * slack):
                    return True
            elif (other not in (DATE, CLOCK) or unit in (NO_UNIT, other)) and self._has(other, low, high):
                return True
        return False

    def holds_about(self, value: float, share: float = 0, unit: Unit = NO_UNIT) -> bool:
        return self.holds(value - abs(value) * share, value + abs(value) * share, unit)

    def may_convert(self, low: float, high: float, unit: Unit) -> bool:
        """Whether a value would be in this range, for some guess at a unit that was left unsaid."""
        scales = units_of(unit.dimension)
        if unit == PERCENT:
            return any(self._has(held, low / 100, high / 100) for held in (NO_UNIT, Unit("percent")))
        if unit.dimension == "money" and high - low >= 0.1:  # only an amount with its cents was held in cents
            return False
        for written in [unit] if unit.size else scales:
            for guess in scales:
                bounds = written.convert(low, guess), written.convert(high, guess)
                unsaid = [NO_UNIT, Unit(unit.dimension)] if unit.size else [guess, Unit(unit.dimension)]
                if any(self._has(held, *bounds) for held in unsaid):
                    return True
        return False

    def _has(self, unit: Unit, low: float, high: float) -> bool:
        held = self._by_unit.get(unit, [])
        at = bisect_left(held, low)
        return at < len(held) and held[at] <= high


def _values(figure: Figure) -> Iterator[tuple[float, Unit]]:
    for value in figure.values:
        yield value, figure.unit
    for part in figure.parts:
        yield part, DATE if figure.unit in (DATE, CLOCK) else NO_UNIT
    if figure.unit == CLOCK:
        yield figure.values[0], MINUTE


def derived(found: Sequence[Figure], stated: Sequence[Figure], wanted: Unit, *, freely: bool) -> Pool:
    """What arithmetic makes of figures `found` in results and `stated` in the conversation, as a `wanted` quantity.

    Quotients, means and sums of three fill the number line quickly, so they count only `freely`.
    """
    found, stated = ([f for f in figures if f.values and f.unit != CLOCK] for figures in (found, stated))
    values = [pair for column in (*_columns(found), *_columns(stated)) for pair in _totals(column, freely)]
    values += _weighted_totals(found)
    operands = {(f.values[0], f.unit): False for f in found} if len(found) <= MAX_OPERANDS else {}
    operands |= {(f.values[0], f.unit): True for f in stated[-MAX_OPERANDS:]}
    if (freely or wanted == PERCENT) and len(operands) <= _MAX_TRIPLE_OPERANDS:
        operands = dict.fromkeys(_subtotals(found, stated), False) | operands
    for ((a, a_unit), a_stated), ((b, b_unit), b_stated) in permutations(operands.items(), 2):
        if a_unit.dimension == b_unit.dimension or ((a_stated or b_stated or freely) and b_unit == NO_UNIT):
            b_alike = b_unit.convert(b, a_unit) if a_unit.size and b_unit.size else b
            gap_unit = Unit("temperature") if a_unit.dimension == "temperature" else a_unit
            values += [(a + b_alike, a_unit), (abs(a - b_alike), gap_unit)]
            if wanted == PERCENT and b_alike:
                values += [(a / b_alike * 100, PERCENT), (abs(a - b_alike) / abs(b_alike) * 100, PERCENT)]
        if b_unit.dimension == "percent" and a_unit.dimension != "temperature":
            values += [(a * share / 100, a_unit) for share in (b, 100 + b, 100 - b)]
        elif freely or a_unit.dimension != "temperature":
            values.append((a * b, a_unit if b_unit == NO_UNIT else NO_UNIT))
            if b and (freely or b_stated):
                values.append((a / b, a_unit if b_unit == NO_UNIT else NO_UNIT))
    if freely:
        values += [(value * factor, unit) for value, unit in operands for factor in (2, 0.5)]
        values += [(100 - value, unit) for value, unit in operands if unit.dimension == "percent"]
    return Pool(pair for pair in values if not wanted.dimension or pair[1].dimension in ("", wanted.dimension))


def _subtotals(found: Sequence[Figure], stated: Sequence[Figure]) -> list[tuple[float, Unit]]:
    """The usual first steps of a longer calculation: a sum, and a price with its tax or discount."""
    values = [(sum(f.values[0] for f in column), column[0].unit) for column in _columns(found)]
    rates = [f.values[0] for f in stated[-_MAX_TRIPLE_OPERANDS:] if f.unit == PERCENT]
    for value, unit in {*values, *((f.values[0], f.unit) for f in found[:_MAX_TRIPLE_OPERANDS])}:
        values += [(value * (1 + sign * rate / 100), unit) for rate in rates for sign in (1, -1)]
    return [(value, unit) for value, unit in values if unit.dimension != "temperature"]


def _columns(figures: Sequence[Figure]) -> list[list[Figure]]:
    """The figures that could be added up: those under one name, and those in one unit."""
    columns: dict[object, list[Figure]] = defaultdict(list)
    for figure in figures:
        columns[figure.unit].append(figure)
        if figure.field:
            columns[figure.field].append(figure)
    return [column for column in columns.values() if len(column) > 1]


def _totals(column: list[Figure], freely: bool) -> list[tuple[float, Unit]]:
    values = [figure.values[0] for figure in column]
    totals = [sum(values)]
    if freely:
        totals += [sum(values) / len(values), max(values) - min(values)]
        if len(values) <= _MAX_TRIPLE_OPERANDS:
            totals += [*map(sum, combinations(values, 3)), *accumulate(values), *accumulate(values[::-1])]
            totals += [values[0] - sum(values[1:]), prod(values)]
    return [(total, column[0].unit) for total in totals]


def _weighted_totals(figures: Sequence[Figure]) -> list[tuple[float, Unit]]:
    """Quantity times price, added up over the rows."""
    named = [column for column in _columns(figures) if column[0].field][:MAX_OPERANDS]
    return [
        (sum(a.values[0] * b.values[0] for a, b in zip(first, second, strict=True)), NO_UNIT)
        for first, second in combinations(named, 2)
        if len(first) == len(second)
    ]

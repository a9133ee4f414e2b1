"""Can an argument that nobody wrote down be worked out from what was said?"""

import re

from surecall.guard.arithmetic import Pool, derived
from surecall.guard.numerals import Figure
from surecall.guard.sources import Source, bare_url, stem
from surecall.guard.units import CLOCK, DATE, MONEY, NO_UNIT, units_of
from surecall.guard.value_kinds import Kind, Leaf, key_words, number_of
from surecall.guard.words import any_of, contains, fold, vocabulary, words_of

_SHARES = any_of(r"half|double|twice|split|share|each|rest|remain\w+|total|moitie|partage\w*|chacun|reste")
_PERSON = vocabulary("name nom person customer client contact guest patient attendee assignee to")
_IN_CENTS = any_of("cents|centimes|minor units?|smallest (?:currency )?unit")
_HALF_A_CENT = 0.0051
_MAX_WORDS = 50


def follows(leaf: Leaf, kind: Kind, recent: list[Source]) -> bool:
    """Whether the value rewords or is computed from the `recent` sources, of which the first is the question."""
    if isinstance(leaf.value, bool) or leaf.value is None or kind == "placeholder":
        return False
    if (number := number_of(leaf, kind)) is not None:
        if kind == "amount":
            return _amount_follows(abs(number), leaf, recent)
        return kind != "identifier" and _number_follows(abs(number), recent)
    text = str(leaf.value)
    words = words_of(text)[:_MAX_WORDS]
    if kind == "identifier" and "@" in text:
        spelled = re.compile(r"\b" + r"(?: dot | point |[._-]|( at | arobase ))".join(words) + r"\b")
        return any(found.lastindex for source in recent for found in spelled.finditer(source.text))
    known = [_is_known(word, recent) for word in words if len(word) > 2 or word.isdigit()]
    if kind == "identifier":  # a postal address, in another order or punctuation
        return " " in text and bool(known) and all(known)
    is_person = kind == "name" and _PERSON.issuperset(key_words(leaf))
    return bool(known) and (all(known) if is_person else any(known))


def partly_given(leaf: Leaf, recent: list[Source]) -> bool:
    """Whether an identifier is built on what was said: `A-204` for "order 204", `living_room` for "living room"."""
    if not isinstance(leaf.value, str) or "@" in leaf.value:
        return False
    text = bare_url(fold(leaf.value))
    if "://" in leaf.value:
        host, _, path = text.partition("/")
        numbers = re.findall(r"\d{2,}", path)
        return any(contains(source.text, host) for source in recent) and all(_is_known(n, recent) for n in numbers)
    if numbers := re.findall(r"\d+", text):
        return all(len(number) > 1 and _is_known(number, recent) for number in numbers)
    return any(_is_known(word, recent) for word in words_of(text))


def _is_known(word: str, recent: list[Source]) -> bool:
    return any(stem(word) in source.stems and not source.echoes(word) for source in recent)


def _operands(recent: list[Source]) -> tuple[list[Figure], list[Figure]]:
    """The quantities found by tools, and those stated by people."""
    found = [f for source in recent if source.step and not source.step.failed for f in source.quantities]
    return found, [f for source in recent if not source.step for f in source.quantities]


def _amount_follows(amount: float, leaf: Leaf, recent: list[Source]) -> bool:
    if _IN_CENTS.search(" ".join(words_of(f"{leaf.key} {leaf.schema.get('description', '')}"))):
        amount /= 100
    found, stated = _operands(recent)
    given = Pool((abs(v), f.unit) for f in (*found, *stated) if f.unit.dimension in ("", "money") for v in f.values)
    worked_out = derived(found, stated, MONEY, freely=bool(_SHARES.search(recent[0].text)))
    return any(pool.holds(amount - _HALF_A_CENT, amount + _HALF_A_CENT, MONEY) for pool in (given, worked_out))


def _number_follows(size: float, recent: list[Source]) -> bool:
    """Whether it is a stated number in another unit or scale, a part of a date or time, or a simple sum."""
    figures = [figure for source in recent for figure in source.figures]
    given = Pool.of(figures)
    powers = range(-9, 10) if not 1 <= size < 1000 else [0]  # 0.05 for "5%", 2000000 for "2 M"
    scaled = [sign * size * 10.0**power for power in powers for sign in (1, -1)]
    if any(given.holds_about(value, 1e-6) for value in scaled):
        return True
    dimensions = {figure.unit.dimension for figure in figures} - {"", DATE.dimension}
    return (
        given.holds(size * 60, size * 60, CLOCK)
        or any(given.holds_about(size, 0.02, unit) for name in dimensions for unit in units_of(name))
        or derived(*_operands(recent), NO_UNIT, freely=False).holds_about(size, 0.001)
    )

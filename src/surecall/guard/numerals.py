"""Reading numbers out of text: digits in any notation, words in English and French, units, dates and times."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from surecall.guard.units import CLOCK, DATE, MONEY, NO_UNIT, UNITS, UNLISTED, Unit, unit_of_field


class Figure(NamedTuple):
    """A number in a text."""

    values: tuple[float, ...]  # the likeliest reading first: "1,250" is 1250 or 1.25
    steps: tuple[float, ...]  # what the last digit is worth, in each reading
    unit: Unit
    start: int
    end: int
    field: str = ""  # the name it stands under, as in `"price": 12`
    parts: tuple[float, ...] = ()  # what it holds if it is no single number after all: "10,200" in a CSV row


def _numbered(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + at * step for at, word in enumerate(words.split())}


_WORDS = {
    **_numbered("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen", 0),
    **_numbered("sixteen seventeen eighteen nineteen", 16),
    **_numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
    **_numbered("un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize", 1),
    **_numbered("vingt trente quarante cinquante soixante septante huitante nonante", 20, 10),
    **_numbered("first second third fourth fifth sixth seventh eighth ninth tenth", 1),
    **_numbered("premier deuxieme troisieme quatrieme cinquieme", 1),
    **{"une": 1, "vingts": 20},
}
_SCALES = {
    **{"dozen": 12, "douzaine": 12, "hundred": 100, "cent": 100, "thousand": 1e3, "mille": 1e3, "million": 1e6},
    **{"millions": 1e6, "billion": 1e9, "milliard": 1e9, "milliards": 1e9, "trillion": 1e12},
}
_SUFFIXES = {**_SCALES, "k": 1e3, "m": 1e6, "b": 1e9, "bn": 1e9, "md": 1e9, "mds": 1e9, "t": 1e12}
WEEKDAYS = str.split(
    "monday|lundi tuesday|mardi wednesday|mercredi thursday|jeudi friday|vendredi saturday|samedi sunday|dimanche"
)
MONTHS = {
    **_numbered("january february march april may june july august september october november december", 1),
    **_numbered("jan feb mar apr may jun jul aug sep oct nov dec", 1),
    **_numbered("janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre", 1),
}


def _either(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_MONTH, _NUMBER_WORD = _either(MONTHS), _either(_WORDS | _SCALES)
_MERIDIEM = r" ?(?:[ap]\.?m\b(?!-\d)|du soir|de l'apres-midi)"
_DIGITS = re.compile(
    rf"""(?=\d)(?:
      (?P<date>(?<![\w.])(?:\d{{4}}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{4}}|\d\d/\d\d/\d\d)(?!\d)
        |(?<![\w.])\d\d?(?:st|nd|rd|th|er)?\ (?:of\ )?(?:{_MONTH})\b(?:,?\ \d{{4}}\b)?)
     |(?<![\d.])(?P<hour>\d\d?)(?:(?::|\ ?h\ ?|\ heures?\ )(?P<minute>[0-5]\d)
        (?::\d\d(?:\.\d+)?|\ ?min(?:utes?)?\b)?(?!\d)
        |(?=\ ?[ap]\.?m\b(?!-\d)))(?P<meridiem>(?-x:{_MERIDIEM}))?
     |(?<![a-z\d_])(?P<number>(?:[1-9]\d{{0,2}}(?:[ ']\d{{3}}(?!\d)){{1,6}}|\d+)(?:[.,]\d+)*)(?P<power>e[-+]?\d\d?\b)?
    )""",
    re.VERBOSE,
)
_IN_WORDS = re.compile(rf"\b(?:{_NUMBER_WORD})\b(?:[ -](?:and |et[ -])?(?:{_NUMBER_WORD}|cents)\b){{0,12}}")
_SUFFIX = re.compile(rf" ?({_either(_SCALES)}|k|bn|mds?|m(?= ?[€$£]))\b(?: de | d')?")
_MONEY_SUFFIX = re.compile(r"([mbt])\b")
_UNIT = re.compile(rf"[ *-]{{0,3}}({_either(UNITS)})(?![a-z'])")
_ORDINAL = re.compile(r"(?:st|nd|rd|th|er|re|e|eme)\b")
_MONTH_BEFORE = re.compile(rf"\b({_MONTH})\.? (?:the )?\Z")
_FIELD = re.compile(r"""\b([a-z_][\w ]{0,30}+)["'*]{0,2} ?[:=][ "'*\[]{0,3}-?\Z""")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([., '])\d{3}(?:\1\d{3})*|(?:,\d\d)+,\d{3})(?:(?!\1)[.,](\d+))?")
_NO_NUMBER_AFTER = re.compile(
    r"(?:\d ?|\bper |\bpour )\Z"
)  # "2 million" is read with its digits, "pour cent" is a unit
_LETTERS = re.compile(r"[a-zμ]+(\d)?")
_MAX_DIGITS = 40
_unit_of_field = lru_cache(maxsize=512)(unit_of_field)


def in_digits(text: str) -> Iterator[Figure]:
    """The figures of a folded text that are written in digits, without those inside codes such as `ab-1234`."""
    for found in _DIGITS.finditer(text):
        start, end = found.span()
        if found["date"]:
            parts = re.findall(r"\d+|[a-z]{3,}", found["date"])
            yield _date([float(MONTHS.get(part, part)) for part in parts], start, end)
        elif found["hour"]:
            yield _clock(found)
        elif end - start <= _MAX_DIGITS and (figure := _number(found, text)):
            yield figure


def in_words(text: str) -> Iterator[Figure]:
    """The figures of a folded text that are spelled out."""
    for found in _IN_WORDS.finditer(text):
        start, end = found.span()
        if _NO_NUMBER_AFTER.search(text, max(start - 5, 0), start) and found[0] in _SCALES:
            continue
        total = group = 0.0
        words = re.findall(r"[a-z]+", found[0])
        for word in words:
            scale = 100 if word == "cents" and group < 10 else _SCALES.get(word, 0)  # "deux cents", "fifty cents"
            if scale >= 1000:
                total, group = total + (group or 1) * scale, 0
            elif scale:
                group = (group or 1) * scale
            else:
                group += 76 if word.startswith("vingt") and group % 100 == 4 else _WORDS.get(word, 0)  # quatre-vingts
        unit = _UNIT.match(text, end)
        parts = tuple(float(_WORDS[word]) for word in words if word in _WORDS) if {"and", "et"} & {*words} else ()
        yield Figure((total + group,), (1,), UNITS[unit[1]] if unit else NO_UNIT, start, end, parts=parts)


def _date(parts: list[float], start: int, end: int) -> Figure:
    return Figure((), (), DATE, start, end, parts=tuple(parts))


def _clock(found: re.Match[str]) -> Figure:
    hour, minute = int(found["hour"]), int(found["minute"] or 0)
    if found["meridiem"]:
        hours = [hour % 12 + (0 if found["meridiem"].lstrip().startswith("a") else 12)]
    else:
        hours = [hour, hour % 12 + 12] if hour <= 12 else [hour]
    values = tuple(float(h * 60 + minute) for h in hours)
    return Figure(values, (1,) * len(values), CLOCK, *found.span(), parts=(hour, minute))


def _number(found: re.Match[str], text: str) -> Figure | None:
    start, end = found.span()
    before = text[max(start - 36, 0) : start]
    if before[-1:] == "-" and before[-2:-1].isalpha():
        return None
    readings, parts = _readings(found["number"])
    if len(found[0]) <= 2 and (month := _MONTH_BEFORE.search(before[-15:])) and not _UNIT.match(text, end):
        return _date([MONTHS[month[1]], *(value for value, _ in readings)], start, end)
    priced = before.rstrip()[-1:] in ("$", "€", "£", "¥")
    scale = 10.0 ** int(found["power"][1:]) if found["power"] else 1.0
    if suffix := _SUFFIX.match(text, end) or (_MONEY_SUFFIX.match(text, end) if priced else None):
        scale, end = scale * _SUFFIXES[suffix[1]], suffix.end()
    field = named[1] if (":" in before[-6:] or "=" in before[-6:]) and (named := _FIELD.search(before)) else ""
    if written := _UNIT.match(text, end):
        unit, end = UNITS[written[1]], written.end()
    elif (letters := _LETTERS.match(text, end)) and not _ORDINAL.match(text, end):
        if letters[1]:
            return None
        unit = UNLISTED
    else:
        unit = MONEY if priced else _unit_of_field(field)
    sign = -1 if before[-1:] == "-" and not before[-2:-1].isdigit() and before[-2:-1] not in ("°", "%") else 1
    if suffix and suffix[1] == "k" and unit == NO_UNIT:
        parts = tuple(value for value, _ in readings)  # kelvins
    values = tuple(sign * value * scale for value, _ in readings)
    return Figure(values, tuple(step * scale for _, step in readings), unit, start, end, field, parts)


def _readings(digits: str) -> tuple[list[tuple[float, float]], tuple[float, ...]]:
    """Each value that the digits may stand for, with the worth of its last digit; and the numbers they may list."""
    if digits.isdigit():
        return [(float(digits), 1)], ()
    readings = []
    pieces = re.split(r"[., ']", digits)
    if grouped := _GROUPED.fullmatch(digits):
        decimals = len(grouped[2] or "")
        readings.append((int("".join(pieces)) / 10**decimals, 10.0**-decimals))
    if len(pieces) == 2 and digits[len(pieces[0])] in ".,":
        readings.insert(0 if "." in digits else len(readings), (float(".".join(pieces)), 10.0 ** -len(pieces[1])))
    listed = [piece for piece in re.split("[, ]", digits) if piece.count(".") < 2 and "'" not in piece]
    return readings, tuple(map(float, listed)) if len(listed) > 1 else ()

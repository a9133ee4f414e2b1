"""Numbers that are spelled out, in any language that text2num reads."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from text_to_num import alpha2digit

from surecall.text.language import could_be_in
from surecall.text.units import unit_after
from surecall.text.vocabulary import vocabulary
from surecall.text.words import fold, words_of

_WORD = re.compile(r"(?<![\w@/.-])[^\W\d_]{2,60}(?:-[^\W\d_]{1,20}){0,6}(?![\w@])")
_NEXT_WORD = re.compile(r"[ -][^\W\d_]{1,60}\b")
_MAX_WORDS = 14
_UNMISTAKABLE_LENGTH = 6  # shorter ones are often other words elsewhere: due, once, fire, sei
_CONTEXT = 80


def numbers_in_words(text: str, *, doubtful: bool = False) -> Iterator[tuple[float, int, int]]:
    """Each number with its start and end. Ordinals and articles are left out.

    `doubtful` keeps short words without asking whether the text is in their language, which loads a model.
    """
    read_to = 0
    for word in _WORD.finditer(text):
        start = word.start()
        if start < read_to or not _may_start_a_number(word[0]):
            continue
        if amount := _amount_of(word[0]):
            yield amount, *word.span()
            continue
        readings = [_longest(text, start, word.end(), language) for language in _languages_of(word[0].lower())]
        for end, value, language in sorted(filter(None, readings), key=lambda reading: -reading[0]):
            if _is_meant(text, start, end, value, language, doubtful):
                if (following := _NEXT_WORD.match(text, end)) and (size := group_size(following[0][1:])):
                    value, end = value * size, following.end()
                yield value, start, end
                read_to = end
                break


def group_size(word: str) -> float | None:
    """12 for "dozen"."""
    return _counts("groups").get(fold(word))


def spells_a_sign(text: str) -> bool:
    """Whether the text has a word such as "minus"."""
    return any(word in _counts("signs") for word in words_of(text))


@cache
def _counts(table: str) -> dict[str, float]:
    tables = tomllib.loads(Path(__file__).with_name("counts.toml").read_text(encoding="utf-8"))
    return {word: float(value) for value, words in tables[table].items() for word in words}


def _amount_of(word: str) -> float | None:
    return _counts("amounts").get(fold(word)) or group_size(word)


@lru_cache(maxsize=65_536)
def _may_start_a_number(word: str) -> bool:
    return bool(_amount_of(word) or _languages_of(word.lower()))


@lru_cache(maxsize=4096)
def _languages_of(word: str) -> tuple[str, ...]:
    """The languages in which a number can start with this word."""
    first = word.partition("-")[0]
    return tuple(language for language in vocabulary()["languages"] if alpha2digit(first, language, 0).isdigit())


def _longest(text: str, start: int, first_end: int, language: str) -> tuple[int, float, str] | None:
    ends = [first_end]
    if "-" in text[start:first_end]:  # "three-day"
        ends.insert(0, text.index("-", start))
    while len(ends) < _MAX_WORDS and (following := _NEXT_WORD.match(text, ends[-1])):
        ends.append(following.end())
    longest, misses = None, 0
    for end in ends:
        if (value := _value_of(text[start:end].lower(), language)) is not None:
            longest, misses = (end, value, language), 0
        elif (misses := misses + 1) > 1:  # one word may join two parts: "and", "point"
            break
    return longest


@lru_cache(maxsize=4096)
def _value_of(words: str, language: str) -> float | None:
    digits = alpha2digit(words, language, 0)
    return float(digits.replace(",", ".")) if re.fullmatch(r"\d+(?:[.,]\d+)?", digits) else None


def _is_meant(text: str, start: int, end: int, value: float, language: str, doubtful: bool) -> bool:
    if language == "en":
        return True
    has_unit = unit_after(text, end)[0] is not None
    if value == 1 and not has_unit:  # an article
        return False
    if value != 1 and end - start <= 2:  # Danish "to" and "ni"
        return False
    if doubtful or end - start >= _UNMISTAKABLE_LENGTH:
        return True
    return could_be_in(text[max(start - _CONTEXT, 0) : end + _CONTEXT], language)

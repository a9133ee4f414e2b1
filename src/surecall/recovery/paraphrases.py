"""Whether a request names a value in other words: a synonym, another language, or what a code stands for."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from surecall.checks.fit import LONGEST_REQUEST
from surecall.recovery.choice import Closeness, fitted_weights, says_something
from surecall.text.names import names_in
from surecall.text.words import UNSPACED, stems

_MOST_WORDS = 40  # of a request, or of what a parameter is about
_WORD = re.compile(rf"[^\W\d_{UNSPACED}]+")
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_PIECE_LENGTHS = (2, 3, 4)  # characters that may be a word, where no space tells


def likeness_of_options(text: str, options: Sequence[str], closeness: Closeness, topic: str = "") -> list[float]:
    """How close each option is to a part of the text.

    A part that is closer to a word of the `topic` names no option: "temperature" is near "fahrenheit".
    """
    worded = [option.replace("_", " ") for option in options]
    of_options = set(stems(" ".join(worded)))
    rivals = [word for word in _telling(_words(topic)) if of_options.isdisjoint(stems(word))]
    rows = closeness(_parts(text, rivals), [*worded, *rivals])
    own = [row for row in rows if row and row.index(max(row)) < len(options)]
    return [max((row[at] for row in own), default=0) for at in range(len(options))]


def option_meant(text: str, options: Sequence[str], closeness: Closeness, topic: str = "") -> str | None:
    """The option that the text names, if any."""
    return _closest(options, likeness_of_options(text, options, closeness, topic), "least")


def option_hinted(text: str, options: Sequence[str], closeness: Closeness, topic: str = "") -> str | None:
    """The option that counts as named if the model picks it too. Two signs that agree may each be weaker."""
    return _closest(options, likeness_of_options(text, options, closeness, topic), "least_if_guessed")


def is_a_standard_code_for(value: str, text: str, closeness: Closeness) -> bool:
    """Whether the value is the code of a country, a currency or a language that the text names."""
    names = _standard_codes().get(value.upper(), [])
    shared = set(stems(" ".join(_telling(_words(text))))).intersection(stems(" ".join(names)))
    is_translated = any(is_a_translation_of(name, names_in(text), closeness) for name in names)
    return bool(shared or is_translated or option_meant(text, names, closeness))


def is_a_translation_of(value: str, names: Sequence[str], closeness: Closeness) -> bool:
    """As "London" is of "Londres"."""
    return _closest(names, closeness([value], names)[0], "least") is not None


@cache
def _standard_codes() -> dict[str, list[str]]:
    from babel import Locale

    english, names = Locale("en"), dict[str, list[str]]()
    for code, name in [*english.territories.items(), *english.currencies.items(), *english.languages.items()]:
        names.setdefault(code.upper(), []).append(name)
    return names


def _closest(options: Sequence[str], likeness: list[float], bar: str) -> str | None:
    is_named = bool(options) and max(likeness) >= fitted_weights()["options"][bar]
    return options[likeness.index(max(likeness))] if is_named else None


def _parts(text: str, left_out: Sequence[str]) -> list[str]:
    """Its words, and each two that follow each other."""
    words, known = _words(text), set(stems(" ".join(left_out)))
    words = [word for word in words if known.isdisjoint(stems(word))]
    pieces = [
        run[at : at + length]
        for run in _UNSPACED_RUN.findall(text[: 2 * _MOST_WORDS])
        for length in _PIECE_LENGTHS
        for at in range(len(run) - length + 1)
    ]
    return [*_telling(words), *map(" ".join, pairwise(words)), *pieces]


def _words(text: str) -> list[str]:
    return _WORD.findall(text[:LONGEST_REQUEST].lower())[:_MOST_WORDS]


def _telling(words: list[str]) -> list[str]:
    return [word for word in words if any(map(says_something, stems(word)))]

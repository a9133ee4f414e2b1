"""Names and numbers as French and English speakers type them."""

import re
import unicodedata

MAX_NAME_LENGTH = 200

_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")
_PLAIN_LETTERS = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})
_SPACED_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}(?:[ \u00a0\u202f']\d{3})+(?!\d)")
_NUMBER_WITH_COMMA = re.compile(r"(?<![\d.])[\d.]*\d(?:,\d[\d.]*)+")


def fold(text: str) -> str:
    """The words of a text, without case, accents or punctuation."""
    text = text.casefold()
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).translate(_PLAIN_LETTERS)
    return text if text.isalnum() else " ".join(_WORD.findall(text))


def by_spelling(table: dict[str, str]) -> dict[str, str]:
    """Turn {meaning: "one spelling, another"} into {spelling: meaning}."""
    return {spelling: meaning for meaning, spellings in table.items() for spelling in spellings.split(", ")}


def short(text: str, what: str, limit: int = MAX_NAME_LENGTH) -> str:
    """The text without its outer spaces, if it is neither empty nor too long."""
    text = text.strip()
    if not text:
        raise ValueError(f"The {what} is empty. Ask the user for it.")
    if len(text) > limit:
        raise ValueError(f"The {what} is longer than {limit} characters. Give a shorter one.")
    return text


def plain_numbers(text: str) -> str:
    """Rewrite "1 234,5" and "1,234.5" as 1234.5. Refuse "1,234", which has two readings."""
    text = _SPACED_THOUSANDS.sub(lambda number: re.sub(r"\D", "", number[0]), text)
    return _NUMBER_WITH_COMMA.sub(lambda number: _without_commas(number[0]), text)


def _without_commas(number: str) -> str:
    as_thousands, as_decimal = number.replace(",", ""), number.replace(".", "").replace(",", ".")
    is_english = re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", number)
    is_french = re.fullmatch(r"(\d+|\d{1,3}(\.\d{3})+),\d+", number)
    if is_english and is_french:
        raise ValueError(f"{number} is ambiguous. Write {as_thousands} or {as_decimal}.")
    if not is_english and not is_french:
        raise ValueError(f"{number} is not a number. Write numbers like 1234.5.")
    return as_thousands if is_english else as_decimal

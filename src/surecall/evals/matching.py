"""When a value or a reply is the one that a task file describes."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from decimal import Decimal, InvalidOperation
from typing import Any

PHRASES = {
    "<asks>": r"\?|provide|need|missing|specify|required|tell me|let me know|give me"
    r"|besoin|manqu|fournir|précis|indiqu|requis|me faut|donne[rz]?-moi",
    "<cannot>": r"\bnot\b|n't|\bno\b|unknown|unable|cannot|sorry|failed|invalid|unavailable"
    r"|inconnu|\bpas\b|\brien\b|aucun|introuvable|impossible|désolé|échou|échec|indisponible|inexistant",
    "<excuse>": r"cannot be answered|can't answer|functions?\b|parameter|provided tools|limit",
}
_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}


def plain(value: object) -> str:
    """Lower case, with no bold marks, curly apostrophes or thousands separators."""
    text = unicodedata.normalize("NFKC", str(value)).casefold().replace("*", "").replace("’", "'")
    return re.sub(r"(?<=\d)[ ,](?=\d{3}\b)", "", text)


def loose(value: object) -> str:
    """Plain, with no accents either, and a space for each hyphen, underscore or apostrophe."""
    letters = (c for c in unicodedata.normalize("NFKD", plain(value)) if not unicodedata.combining(c))
    return re.sub(r"[\s_'-]+", " ", "".join(letters)).strip()


def compile_pattern(pattern: str) -> re.Pattern[str]:
    """A regular expression over `plain` text. A bare number matches only that number, with either decimal mark."""
    if number := re.fullmatch(r"(\d+)(?:\.(\d+))?", pattern):
        decimals = (number[2] or "").rstrip("0")
        ending = f"[.,]{decimals}0*" if decimals else "(?:[.,]0+)?"
        return re.compile(rf"(?<!\d)(?<!\d[.,]){number[1]}{ending}(?![.,]?\d)")
    for name, phrases in PHRASES.items():
        pattern = pattern.replace(name, f"(?:{phrases})")
    # Folded like the reply, but for ASCII, where \D and \d differ.
    pattern = re.sub(r"[^\x00-\x7f]+", lambda run: plain(run[0]), unicodedata.normalize("NFC", pattern))
    return re.compile(pattern, re.IGNORECASE)


def finds(wanted: Mapping[str, Any], args: Mapping[str, Any]) -> bool:
    """Whether a canned result is for these arguments, however they are spelled."""
    return _matches(args, wanted, lambda value: loose(value).replace(" ", ""))


def is_exactly(wanted: Mapping[str, Any], args: Mapping[str, Any]) -> bool:
    """Whether a write has the expected arguments. Only letter case may differ."""
    return _matches(args, wanted, plain)


def _matches(got: Any, wanted: Any, fold: Callable[[object], str]) -> bool:
    if isinstance(wanted, Mapping):
        if set(wanted) == {"contains"}:
            parts = wanted["contains"] if isinstance(wanted["contains"], list) else [wanted["contains"]]
            return any(re.search(rf"(?<!\w){re.escape(loose(part))}", loose(got)) for part in parts)
        return isinstance(got, Mapping) and all(_matches(got.get(key), value, fold) for key, value in wanted.items())
    if isinstance(wanted, list):
        if isinstance(got, list):
            return len(got) == len(wanted) and all(_matches(g, w, fold) for g, w in zip(got, wanted, strict=True))
        return any(_matches(got, choice, fold) for choice in wanted)
    if got is None or wanted is None:
        return got in (None, "") and wanted in (None, "")
    if isinstance(got, bool):
        return _BOOLEANS.get(plain(wanted)) is got
    if isinstance(got, int | float):
        try:
            return Decimal(str(got)) == Decimal(str(wanted))
        except InvalidOperation:
            return False
    return fold(got) == fold(wanted)

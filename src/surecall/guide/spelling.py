"""Finding a value that a model copied, with its slips, in the text that it came from."""

import re

from rapidfuzz import fuzz

from surecall.guard.words import fold, words_of

LONGEST = 20_000  # characters searched in a text


def spelling_in(value: str, text: str, exact: bool) -> str | None:
    """Where the text has the value, whatever its case, accents and separators; or nearly, as a translation is."""
    wanted = "".join(words_of(value.lower()))
    spans = [match.span() for match in re.finditer(r"[^\W_]+", text[:LONGEST])]
    parts = [fold(text[start:end]) for start, end in spans]
    near = None
    for at in range(len(spans) if wanted else 0):
        joined = ""
        for last in range(at, min(at + 12, len(spans)) if parts[at][0] == wanted[0] else at):
            joined += parts[last]
            span = text[spans[at][0] : spans[last][1]]
            if joined == wanted:
                return value if value in text and span in value else span
            if wanted.isalpha() and "@" not in value and fuzz.ratio(joined, wanted) >= (85 if exact else 75):
                near = near or (span if exact or len(value.split()) > last - at + 1 else value)
    return near

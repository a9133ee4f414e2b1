"""The words that a user dictates for a message or a note. A weak model rewords them, and loses the meaning."""

import re

from surecall.guide.mentions import stems

_DICTATED = re.compile(
    r"\b(?:saying|to say|and say|to (?:tell|let) (?:him|her|them)(?: know)?|(?:en lui |en leur |en )?disant"
    r"|pour (?:lui |leur )?dire|dis-(?:lui|leur))(?: that | que | qu['’]| ?: | )"
    r"(?!to |de |d['’])(.+?)(?=,? (?:and|et|then|puis) (?:tell|give|donne|dis)[ -]m|[.!?]?\s*$)",
    re.IGNORECASE | re.DOTALL,
)


def faithful(text: str, request: str) -> str:
    """The model's text if it keeps all that was dictated, else the user's own words."""
    found = _DICTATED.search(request)
    if not found or stems(found[1]) <= stems(text):
        return text
    words = found[1].strip('"«»“” ')
    return words[:1].upper() + words[1:]

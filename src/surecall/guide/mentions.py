"""The particular things that a message names: people, places, codes, numbers. What is left is its topic."""

import re
from dataclasses import dataclass
from typing import Literal

from surecall.guard.numerals import WEEKDAYS
from surecall.guard.words import fold, vocabulary, words_of
from surecall.guide.mood import FUNCTION_WORDS

_CAPITAL = r"[A-ZÀ-ÖØ-Þ][\w&-]*"
_MENTION = re.compile(
    r"""(?P<quoted>"[^"\n]{1,200}"|«[^»\n]{1,200}»|“[^”\n]{1,200}”)"""
    r"|(?P<code>[\w.+-]{1,64}@[\w.-]*\w|https?://\S*[\w/]|\b(?=[\w-]{0,30}\d)[^\W\d][\w-]*\w"
    r"|\b[A-Z]{2,4} \d{2,}\b|\b\d+[A-Z]\d*\b|\b(?!\d+-[a-z]{3,}\b)\d[\w-]*-[^\W\d][\w-]*|\b[\w-]+\.[a-z]{2,4}\b)"
    r"|(?P<formula>\(?\d[\d.,]*(?:\)?(?: ?[×*÷^+] ?| [x/-] )\(?\d(?:[\d.,]*\d)?\)?)+)"
    r"|(?P<number>\d+(?:[.,:h/-]\d+| \d\d\b| \d{3}\b)*)"
    rf"|(?P<name>\b{_CAPITAL}(?: (?:(?:de|du|des|la|of|van|von) )?(?![\w-]*\d){_CAPITAL})*)"
)
_AFTER_AN_OBJECT = vocabulary("to for in on at as from with and of the an au aux en dans pour sur de du comme avec et")
_NOT_NAMES = vocabulary(
    "i ok celsius fahrenheit english french c f id eur usd am pm monday tuesday wednesday thursday friday saturday "
    "sunday january february march april may june july august september october november december"
)
_COMMON_VERBS = vocabulary(
    "get find search list read look lookup give tell show take make need want like know use let see go come say "
    "name number current new one first obtenir trouver chercher donner donne dis dites peux nom numero"
)
# A question names a measure by its adjective or verb, and a tool by its noun.
_MEASURES = {
    word: group.split()[0]
    for group in (
        "price cost costs prix coute coutent cout tarif expensive cher",
        "dista distance far loin",
        "durat duration lasts duree dure",
        "weigh weight weighs heavy poids pese",
        "tempe temperature temp warm hot cold chaud froid",
        "time heure",
        *(days.replace("|", " ") for days in WEEKDAYS),
        "hour hours heures",
        "size big large taille surface",
    )
    for word in group.split()
}


@dataclass(frozen=True)
class Mention:
    text: str
    kind: Literal["quoted", "code", "formula", "number", "name"]
    start: int
    end: int


def mentions_in(text: str) -> list[Mention]:
    found = []
    for match in _MENTION.finditer(text):
        start, end = match.span()
        if match.lastgroup == "name":
            start = _name_start(text, start, end)
            if start >= end or fold(text[start:end]) in _NOT_NAMES | FUNCTION_WORDS:
                continue
        found.append(Mention(text[start:end].strip('"«»“”').strip(), match.lastgroup, start, end))  # type: ignore[arg-type]
    return found


def without(text: str, mentions: list[Mention]) -> str:
    for mention in reversed(mentions):
        text = text[: mention.start] + text[mention.end :]
    return " ".join(text.split())


def stems(text: str) -> set[str]:
    """The starts of the words that carry meaning."""
    words = (word for word in words_of(text) if len(word) > 1 and word not in FUNCTION_WORDS | _COMMON_VERBS)
    return {_MEASURES.get(word) or word.removesuffix("s").removesuffix("e")[:5] for word in words}


def _name_start(text: str, start: int, end: int) -> int:
    """A sentence's first word has a capital anyway. It belongs to a name only when a verb follows that name."""
    before = text[:start].rstrip()
    if before and before[-1] not in ".!?\n":
        return start
    first, *others = text[start:end].split()
    following = words_of(text[end : end + 20])[:1]
    goes_on = text[end : end + 1] in (" ", "'") and not {*following} & _AFTER_AN_OBJECT
    if len(others) == 1 and goes_on and fold(first) not in FUNCTION_WORDS | _COMMON_VERBS:
        return start
    return start + len(first) + 1

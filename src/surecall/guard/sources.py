"""The texts that an argument may come from, and whether one of them holds a value."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from surecall.guard import reading
from surecall.guard.arithmetic import Pool
from surecall.guard.evidence import Evidence, Step
from surecall.guard.numerals import Figure
from surecall.guard.units import CLOCK, DATE, NO_UNIT
from surecall.guard.value_kinds import Kind, Leaf, number_of
from surecall.guard.words import any_of, contains, fold, words_of

_NOTHING_FOUND = any_of(r"no|not|none|unknown|invalid|aucune?|pas|introuvable|inconnue?|\w+\W{1,4}\[\]")
_LABEL = re.compile(
    r"(?:#|n°|(?<![a-z])id\W{0,3}|id\W?[:=]\W?"
    r"|\b(?:number|numero|invoice|facture|order|commande|account|compte|ref\.?)) ?\Z"
)
_ARTICLES = ("a", "an", "the", "my", "un", "une", "le", "mon")
_URL_TRIM = re.compile(r"^(?:https?://)?(?:www\.)?|/$")
_PHONE = re.compile(r"\+?\(?\d[\d ().-]{6,24}")
_SEPARATORS = r"[ ()./_#-]{0,2}"
_SHORT_RESULT = 300
_NATIONAL_DIGITS = 9
_MAX_CODE_CHARS = 40
_RECENT = 8  # older messages and results that a value may be worked out from; it may be copied from any


@dataclass
class Source:
    kind: Literal["user", "system", "result"]
    raw: str
    step: Step | None = None

    @cached_property
    def text(self) -> str:
        return reading.result_text(self.step) if self.step else fold(self.raw)

    @cached_property
    def stems(self) -> set[str]:
        return {stem(word) for word in (*words_of(self.text), *words_of(self.raw))}

    @cached_property
    def figures(self) -> list[Figure]:
        """Its numbers, without the "un" that is only an article."""
        figures = reading.figures_of(self.text)
        return [f for f in figures if f.unit != NO_UNIT or self.text[f.start : f.end] not in ("un", "une")]

    @cached_property
    def quantities(self) -> list[Figure]:
        """The numbers that measure something, which the 250 of "invoice 250" does not."""
        return [
            f
            for f in self.figures
            if f.unit not in (DATE, CLOCK)
            and (f.unit != NO_UNIT or not _LABEL.search(self.text, max(f.start - 12, 0), f.start))
        ]

    @cached_property
    def numbers(self) -> Pool:
        return Pool.of(figure for figure in self.figures if figure.unit not in (DATE, CLOCK))

    @cached_property
    def amounts(self) -> Pool:
        return Pool(
            (v, NO_UNIT) for f in self.quantities if f.unit.dimension not in ("percent", "duration") for v in f.values
        )

    def echoes(self, value: str) -> bool:
        """Whether this is a tool saying that it knows nothing of a value that the model gave it."""
        if not self.step or not contains(fold(str(self.step.args)), value):
            return False
        return self.step.failed or (len(self.raw) < _SHORT_RESULT and bool(_NOTHING_FOUND.search(self.text)))


@reading.once
def this_turn(evidence: Evidence) -> list[Source]:
    return [Source("user", evidence.question), *(Source("result", step.result, step) for step in evidence.steps)]


@reading.once
def earlier(evidence: Evidence) -> list[Source]:
    """The rest of the thread, the latest first. The model's own words are no source."""
    return [
        Source("system", evidence.instructions),
        *(Source("user", text) for text in reversed(evidence.earlier_questions)),
        *(Source("result", step.result, step) for step in reversed(evidence.earlier_steps)),
    ]


@reading.once
def recent(evidence: Evidence) -> list[Source]:
    older, first_result = earlier(evidence), 1 + len(evidence.earlier_questions)
    said = older[: min(first_result, 1 + _RECENT)]
    return [*this_turn(evidence), *said, *older[first_result : first_result + _RECENT]]


def holding(leaf: Leaf, kind: Kind, candidates: Iterable[Source]) -> Source | None:
    """The first source that has the value, whatever its case, accents, spacing or number format."""
    if leaf.value is None or isinstance(leaf.value, bool):
        return None
    text = fold(str(leaf.value)).strip()
    holds = _matcher(leaf, kind, text)
    return next((source for source in candidates if holds(source) and not source.echoes(text)), None)


def stem(word: str) -> str:
    return word.removesuffix("s")[:5] if word.isalpha() else word.lstrip("0")


def bare_url(text: str) -> str:
    return _URL_TRIM.sub("", text)


def _matcher(leaf: Leaf, kind: Kind, text: str) -> Callable[[Source], bool]:
    if (number := number_of(leaf, kind)) is not None:
        if kind == "amount":
            return lambda source: source.amounts.holds_about(number, 1e-12)
        return lambda source: contains(source.text, text) or source.numbers.holds_about(number, 1e-15)
    if kind == "placeholder":  # after an article, as in "add a new lead", words name a sort of thing and not one
        return lambda source: (
            contains(source.text, text) and not any(contains(source.text, f"{a} {text}") for a in _ARTICLES)
        )
    if kind != "identifier":
        return lambda source: contains(source.text, text)
    bare = bare_url(text)
    spaced = _respaced(bare)
    return lambda source: contains(source.text, bare) or bool(spaced and re.search(spaced, source.text))


def _respaced(code: str) -> str | None:
    """A pattern for a phone number, account or reference, however it is spaced and punctuated."""
    characters = re.findall(r"[^\W_]", code)
    if not 4 <= len(characters) <= _MAX_CODE_CHARS or "@" in code:
        return None
    if _PHONE.fullmatch(code) and len(characters) > _NATIONAL_DIGITS and (code[0] in "+0(" or not code.isdigit()):
        national = _SEPARATORS.join(characters[-_NATIONAL_DIGITS:])
        rest = "".join(characters[:-_NATIONAL_DIGITS])  # a country code or a trunk zero may be on one side only
        country = rf"\+\d{{1,3}}{_SEPARATORS}{rest[-1]}?" if code[0] != "+" else rf"{rest[:-1]}{_SEPARATORS}\(0\)"
        return rf"(?<!\w)(?:0|{_SEPARATORS.join(rest)}|{rest[-1]}|{country}){_SEPARATORS}{national}(?!\d)"
    return rf"(?<![^\W_]){_SEPARATORS.join(characters)}(?![^\W_])"

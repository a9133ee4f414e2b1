"""The texts that an argument may come from, and whether one of them holds a value."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from surecall.guard import reading
from surecall.guard.arithmetic import Pool
from surecall.guard.evidence import Evidence, Step
from surecall.guard.numerals import Figure
from surecall.guard.units import CLOCK, DATE, NO_UNIT
from surecall.guard.words import any_of, contains, fold, words_of

_NOTHING_FOUND = any_of(r"no|not|none|unknown|invalid|aucune?|pas|introuvable|inconnue?|\w+\W{1,4}(?:\[\]|false|null)")
_SHORT_RESULT = 300
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")
_PHONE = re.compile(r"\+?\(?\d[\d ().-]{6,24}")
_SEPARATORS = r"[ ()./_#-]{0,2}"
_NATIONAL_DIGITS = 9
_MAX_CODE_CHARS = 40


@dataclass
class Source:
    kind: Literal["user", "system", "result"]
    raw: str
    step: Step | None = None

    @cached_property
    def text(self) -> str:
        """Folded, and for a result with JSON's escapes read, since `\\nada@example.org` hides a word boundary."""
        return fold(_ESCAPE.sub(lambda m: chr(int(m[1], 16)) if m[1] else " ", self.raw) if self.step else self.raw)

    @cached_property
    def figures(self) -> list[Figure]:
        return reading.figures_of(self.text)

    @cached_property
    def stems(self) -> set[str]:
        return {stem(word) for word in words_of(self.raw)}

    @cached_property
    def _quantities(self) -> Pool:
        return Pool.of(figure for figure in self.figures if figure.unit not in (DATE, CLOCK))

    def has_number(self, number: float) -> bool:
        slack = abs(number) * 1e-12
        return self._quantities.holds(number - slack, number + slack, NO_UNIT)

    def echoes(self, value: str) -> bool:
        """Whether this is a tool saying that it knows nothing of a value that the model gave it."""
        if not self.step or not contains(fold(str(self.step.args)), value):
            return False
        return self.step.failed or (len(self.raw) < _SHORT_RESULT and bool(_NOTHING_FOUND.search(self.text)))


def stem(word: str) -> str:
    return word.removesuffix("s")[:5] if word.isalpha() else word


def sources(evidence: Evidence) -> Iterator[Source]:
    """This turn first, so that older turns are read only for a value that it lacks."""
    yield from this_turn(evidence)
    yield from earlier(evidence)


@reading.once
def this_turn(evidence: Evidence) -> list[Source]:
    return [Source("user", evidence.question), *(Source("result", step.result, step) for step in evidence.steps)]


@reading.once
def earlier(evidence: Evidence) -> list[Source]:
    return [
        Source("system", evidence.instructions),
        *(Source("user", text) for text in reversed(evidence.earlier_questions)),
        *(Source("result", step.result, step) for step in reversed(evidence.earlier_steps)),
    ]


def respaced(code: str) -> re.Pattern[str] | None:
    """A pattern for a phone number, account or reference, however it is spaced and punctuated."""
    characters = re.findall(r"[^\W_]", code)
    if not 4 <= len(characters) <= _MAX_CODE_CHARS or "@" in code:
        return None
    if _PHONE.fullmatch(code) and len(characters) > _NATIONAL_DIGITS and (code[0] in "+0(" or not code.isdigit()):
        national = _SEPARATORS.join(characters[-_NATIONAL_DIGITS:])
        rest = "".join(characters[:-_NATIONAL_DIGITS])  # a country code or a trunk zero may be on one side only
        lead = rf"(?:0|{_SEPARATORS.join(rest)}|{rest[-1]}|\+\d{{1,3}}{_SEPARATORS}{rest[-1]}?)?"
        return re.compile(rf"(?<!\w){lead}{_SEPARATORS}{national}(?!\d)")
    return re.compile(rf"(?<![^\W_]){_SEPARATORS.join(characters)}(?![^\W_])")

"""What the checks read out of the evidence, worked out once however many sentences or values are checked."""

import re
from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from surecall.guard.evidence import Evidence, Step
from surecall.guard.numerals import Figure, in_digits, in_words
from surecall.guard.words import fold

T = TypeVar("T")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")


def once(read: Callable[[Evidence], T]) -> Callable[[Evidence], T]:
    """Keep the result on the evidence, as `cached_property` would, so that it is freed with it."""
    key = f"{read.__module__}.{read.__qualname__}"

    @wraps(read)
    def remembered(evidence: Evidence) -> T:
        kept: dict[str, T] = vars(evidence)
        if key not in kept:
            kept[key] = read(evidence)
        return kept[key]

    return remembered


def figures_of(folded: str) -> list[Figure]:
    return [*in_digits(folded), *in_words(folded)]


def result_text(step: Step) -> str:
    """A result, folded and with JSON's escapes read, since `\\n12` hides a word boundary."""
    return fold(_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else "\n", step.result))


@once
def question(evidence: Evidence) -> str:
    return fold(evidence.question)


@once
def results(evidence: Evidence) -> str:
    """This turn's results and errors, folded."""
    return "\n".join(map(result_text, evidence.steps))


@once
def question_figures(evidence: Evidence) -> list[Figure]:
    return figures_of(question(evidence))


@once
def result_figures(evidence: Evidence) -> list[Figure]:
    return figures_of(results(evidence))


def in_this_turn(text: str, evidence: Evidence) -> bool:
    """Whether a folded text is copied from the question or from a result."""
    return text in question(evidence) or text in results(evidence)

"""What the checks read out of the evidence, worked out once however many sentences or values are checked."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from surecall.guard.evidence import Evidence
from surecall.guard.numerals import Figure, in_digits, in_words
from surecall.guard.words import fold

T = TypeVar("T")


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


@once
def question(evidence: Evidence) -> str:
    return fold(evidence.question)


@once
def results(evidence: Evidence) -> str:
    """This turn's results and errors, folded."""
    return "\n".join(fold(step.result) for step in evidence.steps)


@once
def question_figures(evidence: Evidence) -> list[Figure]:
    return figures_of(question(evidence))


@once
def result_figures(evidence: Evidence) -> list[Figure]:
    return figures_of(results(evidence))


def in_this_turn(text: str, evidence: Evidence) -> bool:
    """Whether a folded text is copied from the question or from a result."""
    return text in question(evidence) or text in results(evidence)

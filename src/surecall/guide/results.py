"""A tool's result as a list of named values."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from surecall.guard.evidence import Step
from surecall.guard.words import fold

SHORT = 600  # characters; a longer result is text to read, not fields to pass on
_NOTHING = re.compile(
    r"\W*$|(?:none|null)$|(?:no|unknown|invalid|nobody|nothing|aucune?|pas de|personne)\b(?! ?[.,]|$)"
    r"|.{0,60}\b(?:not found|does not exist|no such|introuvable|inconnue?|n'existe pas)\b"
)
_LABELLED = re.compile(r"([^\W\d][\w ]{0,30}?) ?[:=] ([^,;\n]{1,60})")
_CODE = re.compile(r"(?:([^\W\d]+) )?\b([A-Za-z]{1,6}-?\d[\w-]*)")


@dataclass(frozen=True)
class Field:
    key: str  # empty for a result that is one bare value
    value: Any

    @property
    def label(self) -> str:
        return self.key.replace("_", " ")


def came_to_nothing(step: Step) -> bool:
    """It failed, or it is a read that says in words that it found nothing."""
    return step.failed or (not step.writes and len(step.result) < 120 and bool(_NOTHING.match(fold(step.result))))


def fields_of(step: Step) -> list[Field]:
    """What a step found out, which leaves out its own arguments."""
    if len(step.result) > SHORT * 4:
        return []
    try:
        fields = list(_flatten("", json.loads(step.result)))
    except (ValueError, RecursionError):
        pairs = _LABELLED.findall(step.result) or (_CODE.findall(step.result) if " " in step.result else [])
        fields = [Field(key, value.strip(" .")) for key, value in pairs] or [Field("", step.result)]
    given = {fold(str(value)) for value in step.args.values()}
    return [field for field in fields if field.value not in (None, "") and fold(str(field.value)) not in given]


def _flatten(key: str, value: Any) -> Iterator[Field]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _flatten(name, item)
    elif isinstance(value, list):
        for item in value:
            yield from _flatten(key, item)
    else:
        yield Field(key, value)

"""A tool's result as a list of named values."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from surecall.guard.evidence import Step
from surecall.guard.words import fold
from surecall.guide.mentions import stems

SHORT = 600  # characters; a longer result is text to read, not fields to pass on
LONGEST_LIST = 100_000  # characters searched for a record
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


def narrowed(step: Step, request: str) -> Step:
    """A list of records, cut down to those that have the most words of the request. Another result stays as it is."""
    records = records_of(step)
    texts = [" ".join(field.value for field in _flatten("", one) if isinstance(field.value, str)) for one in records]
    asked = stems(request) - stems(" ".join(map(str, step.args.values())))
    scores = [len(stems(text) & asked) for text in texts]
    best = [record for record, score in zip(records, scores, strict=True) if score == max(scores)]
    return replace(step, result=json.dumps(best, ensure_ascii=False)) if len(best) < len(records) else step


def records_of(step: Step) -> list[dict[str, Any]]:
    """Those of a result that is a list of objects, bare or under one key."""
    try:
        value = json.loads(step.result) if len(step.result) <= LONGEST_LIST else None
    except (ValueError, RecursionError):
        return []
    lists = [item for item in (value.values() if isinstance(value, dict) else [value]) if isinstance(item, list)]
    return lists[0] if len(lists) == 1 and all(isinstance(item, dict) for item in lists[0]) else []


def _flatten(key: str, value: Any) -> Iterator[Field]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _flatten(name, item)
    elif isinstance(value, list):
        for item in value:
            yield from _flatten(key, item)
    else:
        yield Field(key, value)

"""Which tools and listed records a request is about, going by the words that they share."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from surecall.calls import READER, ToolSpec
from surecall.checks.evidence import Evidence, once
from surecall.checks.values import parameter_of
from surecall.text.common import common_stems
from surecall.text.records import Record, records_in_lines
from surecall.text.words import stems

SHORTEST_WORD = 4  # letters of a word that says something by itself, whatever the language
LONGEST_REQUEST = 2000  # characters that are compared


@once
def asked_stems(evidence: Evidence) -> set[str]:
    return set(stems(evidence.request[:LONGEST_REQUEST]))


@lru_cache(maxsize=4096)
def name_stems(spec: ToolSpec) -> frozenset[str]:
    return frozenset(stems(spec.name))


@lru_cache(maxsize=4096)
def own_stems(spec: ToolSpec) -> frozenset[str]:
    """The words with which a tool says what it does."""
    return name_stems(spec) | {stem for stem in stems(spec.description) if len(stem) >= SHORTEST_WORD}


def named_tools(evidence: Evidence, *, writing: bool) -> list[ToolSpec]:
    """The tools that may write, or that may read, with a word of the request in their name. The closest first."""
    tools = [spec for spec in evidence.tools.values() if spec.writes is None or spec.writes == writing]
    tools = [spec for spec in tools if spec.name != READER]
    asked = asked_stems(evidence)
    named = [spec for spec in tools if any(len(stem) > 2 for stem in asked & name_stems(spec))]
    return sorted(named, key=lambda spec: -len(asked & own_stems(spec)))


def names_an_option_of(spec: ToolSpec, evidence: Evidence) -> bool:
    """Whether the request has every word of an option that the tool needs chosen."""
    required = (parameter_of(spec, name).schema for name in spec.schema.get("required", ()))
    worded = (set(stems(str(option))) for schema in required for option in schema.get("enum", ()))
    return any(words <= asked_stems(evidence) and not words <= common_stems() for words in worded)


def key_for(parameter: str, records: Sequence[Record]) -> str | None:
    """The field of these records that is named like the parameter."""
    wanted = stems(parameter)
    return next((key for record in records for key, _ in record.fields if stems(key) == wanted), None)


def closest_records(records: Sequence[Record], text: str) -> list[Record]:
    """Those with the most of the text's words, where a rare word counts for more. None if none has any."""
    asked = set(stems(text[:LONGEST_REQUEST]))
    topical = {stem for stem in asked - common_stems() if len(stem) > 2 or (len(stem) == 2 and stem.isalpha())}
    words = [set(stems(" ".join(_texts_of(record))[:LONGEST_REQUEST])) for record in records]
    spread = Counter(stem for own in words for stem in own & asked)
    telling = [own & asked if own & topical else set() for own in words]
    scores = [round(sum(math.log1p(len(records) / spread[stem]) for stem in sorted(own)), 6) for own in telling]
    best = max(scores, default=0)
    closest = [record for record, score in zip(records, scores, strict=True) if best and score == best]
    # "Kitchen Light" is meant rather than "Kitchen Light Battery".
    named = [max(_words_if_named(text, asked) for text in _texts_of(record)) for record in closest]
    return [record for record, count in zip(closest, named, strict=True) if count == max(named)]


def _texts_of(record: Record) -> list[str]:
    """Without small numbers: the 2 of "2 lamps" does not name the record whose id is 2."""
    texts = (str(value) for _, value in record.fields)
    return [text for text in texts if len(text) > 2 or not text.isdigit()]


def _words_if_named(text: str, asked: set[str]) -> int:
    words = set(stems(text[:LONGEST_REQUEST]))
    return len(words) if words <= asked else 0


@once
def listed_records(evidence: Evidence) -> tuple[Record, ...]:
    """What the system prompt lists, such as devices or accounts."""
    return records_in_lines(evidence.instructions)


@once
def named_records(evidence: Evidence) -> list[Record]:
    return closest_records(listed_records(evidence), evidence.request)


def is_for_other_things(spec: ToolSpec, evidence: Evidence) -> bool:
    """Whether a tool's name has the kind of other listed things, and none of those that the request names."""

    def has_a_kind_of(records: Sequence[Record]) -> bool:
        kinds = {str(value) for record in records for _, value in record.fields[1:]}
        return any(words and words <= name_stems(spec) for words in (set(stems(kind)) for kind in kinds))

    named = named_records(evidence)
    return bool(named) and has_a_kind_of(listed_records(evidence)) and not has_a_kind_of(named)


def selects_from(spec: ToolSpec, records: Sequence[Record]) -> dict[str, str]:
    """For each parameter that is named like a field of the records, that field."""
    free = [name for name in spec.schema["properties"] if "enum" not in parameter_of(spec, name).schema]
    return {name: key for name in free if (key := key_for(name, records))}

"""Keeping, of a guided model's arguments, those that the conversation gives."""

import re
from collections.abc import Iterator
from datetime import date, time
from typing import Any

from surecall.calls import ToolSpec
from surecall.checks import fit
from surecall.checks.sources import recent_sources
from surecall.checks.tracing import Origin, trace
from surecall.checks.values import EMAIL, parameter_of
from surecall.recovery import linking, miscopies
from surecall.recovery.options import hinted_option
from surecall.recovery.paraphrases import is_a_standard_code_for, is_a_translation_of
from surecall.recovery.situation import LONGEST_NAME, Situation
from surecall.text.common import common_stems
from surecall.text.dates import dates_in, times_in
from surecall.text.names import names_in
from surecall.text.words import fold, stems

_LETTER_CODE = re.compile("[A-Z]{2,5}|[a-z]{2}")


def grounded(spec: ToolSpec, held: ToolSpec, args: dict[str, Any], situation: Situation) -> dict[str, Any]:
    """`held` is the schema that the model decoded under."""
    kept: dict[str, Any] = {}
    for name in sorted(args, key=lambda name: name not in linking.required(spec)):
        leaf = parameter_of(held, name)
        value = miscopies.mended(leaf, spec, args, situation)
        is_pinned = name in linking.required(held) and leaf.schema != parameter_of(spec, name).schema
        is_a_copy = name not in linking.required(held) and not isinstance(value, bool) and value in kept.values()
        origins = trace(spec, {name: value}, situation.evidence)
        if is_pinned or (origins and not is_a_copy and all(_is_given(o, spec, args, situation) for o in origins)):
            kept[name] = value
        elif not is_a_copy and (part := miscopies.the_users_part(name, spec, args, situation)):
            kept[name] = part
    return {name: kept[name] for name in args if name in kept and not _is_on_both_sides(name, kept, spec)}


def _is_on_both_sides(name: str, args: dict[str, Any], spec: ToolSpec) -> bool:
    """Two parameters of a write with the same options, as from and to, have not been told apart if they are equal."""
    options = parameter_of(spec, name).schema.get("enum")
    twins = [other for other in args if other != name and parameter_of(spec, other).schema.get("enum") == options]
    return bool(spec.writes and options) and any(args[other] == args[name] for other in twins)


def is_an_expression(text: str) -> bool:
    """A query or a formula, which the model composes. Words in brackets after a space are only an aside."""
    return bool(re.search(r"[*=]|(?<! )\(|\((?![^\W\d])", text))


def _is_given(origin: Origin, spec: ToolSpec, args: dict[str, Any], situation: Situation) -> bool:
    leaf = origin.leaf
    if leaf.parameter in spec.composes or origin.kind == "image":
        return True
    if situation.is_for_the_conversion(spec) and set(stems(str(leaf.value))) & set(stems(str(situation.conversion))):
        return True
    if leaf.value in (None, "") or origin.shape == "gap" or (origin.kind == "nowhere" and origin.shape != "name"):
        return False
    if linking.is_reference(leaf, spec, situation):
        return _is_a_key(origin, situation)
    if origin.shape == "choice":
        if isinstance(leaf.value, bool):
            return leaf.required or leaf.value != leaf.schema.get("default", False)
        # An option that the request names is pinned, so this one is the model's guess.
        if origin.kind in ("user", "agreed") or (leaf.required and not spec.writes):
            return True
        return str(leaf.value) == hinted_option(leaf, spec, situation)
    if origin.shape == "moment" and origin.kind == "derived":
        return _is_the_moment_asked(str(leaf.value), situation)
    if origin.shape == "number":
        is_theirs = origin.kind in ("user", "agreed", "derived")
        return is_theirs or (origin.kind == "result" and leaf.required and not spec.writes)
    if origin.shape in ("text", "name"):
        return _has_words_of_the_conversation(origin, spec, args, situation) or _is_reworded(origin, spec, situation)
    return origin.kind != "schema" or leaf.required


def _is_reworded(origin: Origin, spec: ToolSpec, situation: Situation) -> bool:
    """A code or a translation shares no word with what it stands for. For a read, a ticker's initial will do."""
    text, request = str(origin.leaf.value), situation.evidence.request
    if not _LETTER_CODE.fullmatch(text):
        return not spec.writes and is_a_translation_of(text, names_in(request), situation.closeness)
    has_the_initial = text.isupper() and any(fold(name).startswith(fold(text[0])) for name in names_in(request))
    return (has_the_initial and spec.writes is False) or is_a_standard_code_for(text, request, situation.closeness)


def _is_the_moment_asked(value: str, situation: Situation) -> bool:
    said = "\n".join([situation.evidence.request, *situation.evidence.earlier_questions[-1:]])
    hours = {moment.replace(hour=moment.hour % 12) for moment in times_in(said)}
    new_times = {at for at in times_in(value.replace("T", " ")) if at.replace(hour=at.hour % 12) not in hours} - {
        time()
    }
    has_a_day = bool(miscopies.ISO_DAY.match(value))
    return not new_times and bool(dates_in(said, date.today()) or not has_a_day or hours)


def _is_a_key(origin: Origin, situation: Situation) -> bool:
    """A key counts if the user typed it as one, or this turn found it. One from an earlier turn is linked anew."""
    text = str(origin.leaf.value)
    if origin.source and origin.source.kind == "result":
        return False  # the link by field names is surer than the model's copy
    if origin.kind == "system":
        return True
    looks_like_one = bool(re.search(r"[\d@_]", text)) or text.isupper()
    has_digits = any(map(str.isdigit, text))
    is_in_the_request = origin.kind in ("user", "agreed") or (origin.kind == "derived" and has_digits)
    return looks_like_one and is_in_the_request and not _is_a_count(origin, situation)


def _is_a_count(origin: Origin, situation: Situation) -> bool:
    """A bare number is a key only beside a word of the parameter, as in "customer 3"; not in "3 toners"."""
    text = str(origin.leaf.value)
    if not text.isdigit() or len(text) > 2:
        return False
    words = stems(situation.evidence.request)
    about = set(stems(f"{origin.leaf.key} {origin.leaf.schema.get('description', '')}"))
    return not any(word == text and about & {*words[max(at - 2, 0) : at]} for at, word in enumerate(words))


def _has_words_of_the_conversation(origin: Origin, spec: ToolSpec, args: dict[str, Any], situation: Situation) -> bool:
    """Whether a text says something that the user or a result said, beyond the tool's own words."""
    leaf, text = origin.leaf, str(origin.leaf.value)
    words = set(stems(text))
    own = set(stems(f"{spec.name} {spec.description} {leaf.key}")) | common_stems()
    is_code = is_an_expression(text)
    telling = {word for word in words if (is_code or word not in own) and (len(word) > 1 or word.isdigit())}
    said = set(_said(situation, in_results=leaf.required))
    if not telling:
        return (
            origin.kind == "user"
            and leaf.required
            and not spec.writes
            and words.isdisjoint(stems(f"{leaf.key} {spec.name}"))
            and not words <= common_stems()
        )
    is_the_whole_request = words >= fit.asked_stems(situation.evidence)
    if leaf.required:
        # A command, or a name in another script, has none of the request's words and is still made from them.
        request, others = situation.evidence.request, [value for value in args.values() if value != leaf.value]
        may_be_composed = origin.shape == "text" and text.islower() and bool(situation.spare_words(spec, others))
        if spec.writes is None and (may_be_composed or not fold(request[:200]).isascii()):
            return True
        new_digits = any(word.isdigit() for word in telling - said) and not is_code
        if new_digits and len(words) <= LONGEST_NAME:
            return False
        has_a_name = any(name in text for name in names_in(request))
        return bool(telling & said or has_a_name or (is_code and telling & own)) and not (
            spec.writes and is_the_whole_request
        )
    in_words = set(stems(EMAIL.sub(" ", situation.evidence.request)))
    return 2 * len(telling & in_words) >= len(telling) and not is_the_whole_request


def _said(situation: Situation, in_results: bool) -> Iterator[str]:
    for source in recent_sources(situation.evidence):
        if source.kind in ("user", "system") or (in_results and source.step and not source.step.failed):
            yield from source.stems

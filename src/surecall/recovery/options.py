"""Holding a model's decoding to what the conversation gives: fewer parameters, and known values for them."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from surecall.calls import Schema, ToolSpec, summary
from surecall.checks import alternatives, fit
from surecall.checks.evidence import Evidence
from surecall.checks.values import Leaf, is_identifier, legend_of, merged, parameter_of
from surecall.recovery import linking
from surecall.recovery.paraphrases import option_hinted, option_meant
from surecall.recovery.situation import Situation
from surecall.text.common import common_stems
from surecall.text.dates import dates_in
from surecall.text.names import names_in
from surecall.text.quantities import quantities_in
from surecall.text.records import records_in
from surecall.text.words import stems

MOST_OPTIONS = 40  # that are compared by meaning
# Ollama's client drops some types from a schema, and left free, a small model wraps a value in an object.
_PLAIN_VALUE = {"type": ["number", "string", "boolean"]}


def narrowed(spec: ToolSpec, situation: Situation, values: Mapping[str, list[Any]] | None = None) -> ToolSpec:
    """The tool with only the parameters that the request gives something for."""
    pinned = _pinned(spec, situation) | dict(values or {})
    selectors = fit.selects_from(spec, fit.named_records(situation.evidence))
    spare = situation.spare_words(spec, [pinned, [one.fields for one in fit.named_records(situation.evidence)]])
    is_identified = bool(pinned.keys() & selectors)
    properties: Schema = {}
    for name, schema in spec.schema["properties"].items():
        leaf = parameter_of(spec, name)
        if is_identified and not leaf.required and name not in pinned and (name in selectors or _options(leaf)):
            continue
        if options := pinned.get(name) or _options_named(leaf, spec, situation, pinned):
            properties[name], pinned[name] = _held_to(leaf, options), options
        elif linking.is_reference(leaf, spec, situation) and not _has_a_code(situation.action):
            continue  # a lookup gives it
        elif leaf.required or _may_be_given(leaf, spec, spare, situation):
            is_open = schema is True or (isinstance(schema, dict) and schema.keys() <= {"description"})
            properties[name] = leaf.schema | _PLAIN_VALUE if is_open else schema
    required = [name for name in properties if name in pinned or name in spec.schema.get("required", ())]
    return replace(spec, schema=spec.schema | {"properties": properties, "required": required})


def only_arguments(held: ToolSpec) -> str | None:
    """As JSON, if the narrowed tool leaves the model nothing to choose."""
    args = {}
    for name in held.schema["properties"]:
        leaf = parameter_of(held, name)
        if not leaf.required or len(choices := _options(leaf)) != 1:
            return None
        args[name] = choices if leaf.schema.get("type") == "array" else choices[0]
    return json.dumps(args)


def _pinned(spec: ToolSpec, situation: Situation) -> dict[str, list[Any]]:
    evidence = situation.evidence
    pinned = alternatives.identifying(spec, evidence)
    pinned |= _named_in_full(spec, evidence) | _picked_from_the_last_turn(spec, evidence)
    for step in evidence.steps:
        if step.name == spec.name and step.outcome == "failed":
            pinned |= alternatives.better_values(step, evidence) or linking.found_in_place_of(step, situation)
    return pinned


def _named_in_full(spec: ToolSpec, evidence: Evidence) -> dict[str, list[Any]]:
    """A required parameter takes a listed value when the request has every word of it."""
    records, asked = fit.named_records(evidence), fit.asked_stems(evidence)
    found = {}
    for name, key in fit.selects_from(spec, records).items():
        values = [value for value in alternatives.values_of(key, records) if set(stems(str(value))) <= asked]
        if values and name in linking.required(spec):
            found[name] = values
    return found


def _picked_from_the_last_turn(spec: ToolSpec, evidence: Evidence) -> dict[str, list[Any]]:
    """After a search that found several, a message that names one of them means that one."""
    for step in evidence.previous.steps if evidence.previous and not evidence.steps else ():
        records = [record for record in records_in(step.result) if record.listed]
        named = fit.closest_records(records, evidence.question)
        if step.name == spec.name and spec.writes is False and len(named) == 1 < len(records):
            keys = fit.selects_from(spec, named)
            return {name: alternatives.values_of(key, named) for name, key in keys.items() if name in step.args}
    return {}


def hinted_option(leaf: Leaf, spec: ToolSpec, situation: Situation) -> str | None:
    """The option for which the model's own pick is enough."""
    options = [str(option) for option in _options(leaf)[:MOST_OPTIONS]]
    return option_hinted(situation.action, options, situation.closeness, topic_of(leaf, spec))


def topic_of(leaf: Leaf, spec: ToolSpec) -> str:
    """An optional choice is also left open by requests that speak of its subject."""
    return "" if leaf.required else f"{leaf.key} {leaf.schema.get('description', '')} {summary(spec)}"


def _options_named(leaf: Leaf, spec: ToolSpec, situation: Situation, pinned: dict[str, list[Any]]) -> list[Any]:
    """The options of a choice whose words are all in the request, or else the one that it means."""
    asked = fit.asked_stems(situation.evidence) - set(stems(str(list(pinned.values()))))
    if is_identifier(leaf) and (legend := legend_of(leaf)):
        return _entries_named(legend, leaf, asked - set(stems(f"{spec.name} {leaf.key}")))
    options = _options(leaf)
    named = [option for option in options if (words := set(stems(str(option)))) and words <= asked]
    if named or len(options) > MOST_OPTIONS or not all(isinstance(option, str) for option in options):
        return named
    meant = option_meant(situation.action, options, situation.closeness, topic_of(leaf, spec))
    return [meant] if meant else []


def _entries_named(legend: dict[str, str], leaf: Leaf, asked: set[str]) -> list[Any]:
    """The numbers of a legend for which the request has a word that no other entry has."""
    words = {number: set(stems(meaning)) - common_stems() for number, meaning in legend.items()}
    spread = Counter(word for own in words.values() for word in own)
    named = [number for number, own in words.items() if any(spread[word] == 1 for word in own & asked)]
    return [number if leaf.schema.get("type") == "string" else int(number) for number in named]


def _options(leaf: Leaf) -> list[Any]:
    return list(leaf.schema.get("enum") or merged(leaf.schema.get("items")).get("enum") or ())


def _held_to(leaf: Leaf, options: list[Any]) -> Schema:
    about = {"description": leaf.schema["description"]} if "description" in leaf.schema else {}
    if leaf.schema.get("type") == "array":
        return about | {"type": "array", "items": {"enum": options}, "minItems": 1, "maxItems": len(options)}
    return about | {"enum": options}


def _may_be_given(leaf: Leaf, spec: ToolSpec, spare: set[str], situation: Situation) -> bool:
    """Whether the request has anything that an optional parameter could take."""
    kind, request = leaf.schema.get("type"), situation.evidence.request
    if _options(leaf):
        return hinted_option(leaf, spec, situation) not in (None, leaf.schema.get("default"))
    if kind in ("integer", "number"):
        return bool(quantities_in(situation.action))
    if kind == "boolean":
        # Any request for the tool may have the tool's own words.
        about = {*stems(leaf.key), *({*stems(str(leaf.schema.get("description", "")))} - fit.own_stems(spec))}
        is_named = not fit.asked_stems(situation.evidence).intersection(about) <= common_stems()
        return is_named or bool(option_meant(request, [leaf.key], situation.closeness))
    of_names = stems(" ".join(names_in(request)))
    has_words = any(len(stem) >= fit.SHORTEST_WORD or stem in of_names for stem in spare)
    return has_words or _has_a_code(situation.action) or bool(dates_in(request, date.today()))


def _has_a_code(request: str) -> bool:
    return bool(re.search(r"[\d@_]|\b[A-Z]{2,}", request))

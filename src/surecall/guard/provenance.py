"""Where each argument of a call came from, and whether a write may run on it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from surecall.guard import reading, sources
from surecall.guard.actions import families_of
from surecall.guard.derivation import follows, partly_given
from surecall.guard.evidence import Evidence
from surecall.guard.placeholders import WANTS_A_TEMPLATE, gaps_in
from surecall.guard.prohibitions import forbidden
from surecall.guard.value_kinds import ADDRESS, Kind, Leaf, is_offered, key_words, kind_of, leaves
from surecall.guard.words import any_of, contains, fold

__all__ = ["Doubt", "Origin", "describe", "forbidden", "judge_write", "trace"]

_PAYMENT = re.compile("pay|paie|transf|refund|rembours|charge|vire|money|donat|invoice|factur|bill|bid|checkout")
_LEGEND = re.compile(r"\b(\d+)(?: for| pour| represents| means|:| ?=| -) ")  # "1 for sales, 2 for repairs"
_DEFAULT = re.compile(r"(?:default|defaut)\b.{0,60}")
_CALLS_IT_AN_ID = any_of(r"ids?|identifi\w+|called|named|nommee?")
_PHRASES = {
    "user": "your message",
    "system": "the system prompt",
    "result": "the result of {}",
    "schema": "the tool's definition",
    "derived": "worked out by the model",
    "nowhere": "written by the model",
}
_NOT_GIVEN = "was not given by the user or a tool."
_FIND_OUT = "Look it up or ask the user."
_MAX_SHOWN = 60
_MAX_ADDRESSES = 20


@dataclass(frozen=True)
class Origin:
    parameter: str
    path: str
    value: Any
    source: Literal["user", "system", "result", "schema", "derived", "nowhere"]
    detail: str  # for a result, the tool's name
    kind: Kind


@dataclass(frozen=True)
class Doubt:
    parameter: str
    reason: str  # for the model
    firm: bool  # the call never runs; otherwise it runs if the model insists


def trace(name: str, args: dict[str, Any], evidence: Evidence) -> list[Origin]:
    """The origin of each plain value in the arguments."""
    return [_origin(leaf, kind_of(leaf, name), evidence) for leaf in _leaves(name, args, evidence)]


def describe(origins: Iterable[Origin]) -> dict[str, str]:
    """Where each argument came from, in words for the person who approves the call."""
    phrases: dict[str, list[str]] = {}
    for origin in origins:
        phrases.setdefault(origin.parameter, []).append(_PHRASES[origin.source].format(origin.detail))
    return {parameter: " and ".join(dict.fromkeys(found)) for parameter, found in phrases.items()}


def judge_write(name: str, args: dict[str, Any], evidence: Evidence) -> list[Doubt]:
    """The reasons not to run a write on these arguments; none when every value is accounted for."""
    doubts = (_judge(leaf, name, evidence) for leaf in _leaves(name, args, evidence) if not is_offered(leaf))
    return [doubt for doubt in doubts if doubt]


def _leaves(name: str, args: dict[str, Any], evidence: Evidence) -> Iterable[Leaf]:
    spec = evidence.tools.get(name)
    return leaves(args, spec.schema if spec else {})


def _origin(leaf: Leaf, kind: Kind, evidence: Evidence) -> Origin:
    def origin(source: Any, detail: str = "") -> Origin:
        return Origin(leaf.parameter, leaf.path, leaf.value, source, detail, kind)

    found = sources.holding(leaf, kind, sources.this_turn(evidence))
    if not found and (is_offered(leaf) or _documented(leaf, kind)):
        return origin("schema")
    if not found:  # only a value that must be exact is worth a search through the whole thread
        found = sources.holding(leaf, kind, sources.recent(evidence) if kind == "free" else sources.earlier(evidence))
    if found:
        return origin(found.kind, found.step.name if found.step else "")
    return origin("derived" if follows(leaf, kind, sources.recent(evidence)) else "nowhere")


def _documented(leaf: Leaf, kind: Kind) -> bool:
    """Whether the parameter's description gives the value. An example is no source for what must be the user's."""
    description = fold(str(leaf.schema.get("description", "")))
    if kind != "free":
        codes = _LEGEND.findall(description)
        description = " ; ".join([*_DEFAULT.findall(description), *(codes if len(codes) > 1 else ())])
    return contains(description, fold(str(leaf.value)).removesuffix(".0"))


def _judge(leaf: Leaf, name: str, evidence: Evidence) -> Doubt | None:
    kind = kind_of(leaf, name)
    if kind == "free" and (not isinstance(leaf.value, int | float) or leaf.value in (0, 1)):
        return _judge_text(leaf, evidence)
    origin = _origin(leaf, kind, evidence)
    if kind == "identifier":
        return _judge_identifier(leaf, origin, evidence)
    if origin.source != "nowhere" or (kind == "placeholder" and _gaps_are_meant(leaf, evidence)):
        return None
    if kind == "placeholder":
        return _doubt(leaf, "is or holds a placeholder. Use the real value, or ask the user.", firm=True)
    if kind == "amount":
        pays = bool(families_of(name) & {"pay", "send"} or _PAYMENT.search(fold(name)))
        return _doubt(leaf, f"was not stated and does not follow from the results. {_FIND_OUT}", firm=pays)
    return _doubt(leaf, f"{_NOT_GIVEN} If it is a guess, leave it out or ask the user.", firm=False)


def _judge_identifier(leaf: Leaf, origin: Origin, evidence: Evidence) -> Doubt | None:
    text, words = str(leaf.value), key_words(leaf)
    if origin.source == "nowhere":
        return _doubt(leaf, f"{_NOT_GIVEN} {_FIND_OUT}", firm=not partly_given(leaf, sources.recent(evidence)))
    # A value can be in the conversation and still belong to another parameter.
    wants_email = {"email", "mail", "courriel"} & {*words} and not {"or", "ou", "id"} & {*words}
    if (wants_email or leaf.schema.get("format") == "email") and "@" not in text:
        return _doubt(leaf, f"is not an email address. {_FIND_OUT}", firm=True)
    is_name = origin.source in ("user", "derived") and text.replace(" ", "").isalpha() and not text.isupper()
    if "id" in words and is_name and not _CALLS_IT_AN_ID.search(reading.question(evidence)):
        return _doubt(leaf, f"looks like a name, not an id. {_FIND_OUT}", firm=False)
    return None


def _judge_text(leaf: Leaf, evidence: Evidence) -> Doubt | None:
    """A text is the model's to write, but not an email address or a link inside it."""
    addresses = ADDRESS.findall(leaf.value) if isinstance(leaf.value, str) else []
    for address in list(dict.fromkeys(addresses))[:_MAX_ADDRESSES]:
        inner = leaf._replace(value=address)
        if _origin(inner, "identifier", evidence).source == "nowhere":
            return _doubt(inner, f"{_NOT_GIVEN} If it is a guess, leave it out.", firm=False)
    return None


def _gaps_are_meant(leaf: Leaf, evidence: Evidence) -> bool:
    """Whether the gaps in a text are the user's own, or those of a template that was asked for."""
    gaps = set(gaps_in(fold(leaf.value)))
    if gaps and " " in leaf.value and WANTS_A_TEMPLATE.search(reading.question(evidence)):
        return True
    return bool(gaps) and all(any(gap in source.text for source in sources.recent(evidence)) for gap in gaps)


def _doubt(leaf: Leaf, why: str, *, firm: bool) -> Doubt:
    return Doubt(leaf.parameter, f'{leaf.path}: "{str(leaf.value)[:_MAX_SHOWN]}" {why}', firm)

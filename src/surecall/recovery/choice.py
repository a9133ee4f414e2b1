"""Which tool a request is for, or none: a small model over a few signs, fitted by `training/choice.py`."""

import json
import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from surecall.calls import ToolSpec, summary
from surecall.checks.fit import LONGEST_REQUEST, SHORTEST_WORD, name_stems
from surecall.checks.values import is_identifier, merged, parameter_of
from surecall.text.acts import RequestAct
from surecall.text.common import common_stems
from surecall.text.words import sentences, stems, words_of

# For each text of the rows, how close it is in meaning to each of the columns.
Closeness = Callable[[Sequence[str], Sequence[str]], list[list[float]]]
ActOdds = dict[RequestAct, float]
WEIGHTS = Path(__file__).with_name("choice.json")
NO_TOOL = ""
_MOST_PARTS = 4  # sentences of a description


def odds_of(
    text: str, tools: Sequence[ToolSpec], closeness: Closeness, has_encoder: bool, act: ActOdds
) -> dict[str, float]:
    """The chance that the text is for each tool, and for `NO_TOOL`."""
    weights = fitted_weights()["meaning" if has_encoder else "spelling"]
    signs = signs_of(text, tools, closeness, act)
    scores = {name: sum(weights[sign] * value for sign, value in own.items()) for name, own in signs.items()}
    best = max(scores.values())
    total = sum(math.exp(score - best) for score in scores.values())
    return {name: math.exp(score - best) / total for name, score in scores.items()}


@lru_cache(maxsize=256)
def as_instructed(spec: ToolSpec, instructions: str) -> ToolSpec:
    """A line of the system prompt that names a read says what it is for, as its description does."""
    if spec.writes is not False or not is_named_in(spec.name, instructions):
        return spec
    lines = [line.strip() for line in instructions.splitlines() if spec.name in line]
    return replace(spec, description="\n".join([spec.description, *lines]))


def is_named_in(tool: str, text: str) -> bool:
    """A name that is a plain word says nothing."""
    return not (tool.isalpha() and tool.islower()) and tool in text


def signs_of(text: str, tools: Sequence[ToolSpec], closeness: Closeness, act: ActOdds) -> dict[str, dict[str, float]]:
    text = text[:LONGEST_REQUEST]
    signs = {NO_TOOL: _signs_of_no_tool(text, tools, act)}
    texts = list(dict.fromkeys(part for spec in tools for part in _parts(spec)))
    whole, bare = (dict(zip(texts, row, strict=True)) for row in closeness([text, _without_values(text)], texts))
    asked, has_digits = _respelled(stems(text), tools), any(map(str.isdigit, text))
    spread = Counter(stem for spec in tools for stem in _counted(spec))
    for spec in tools:
        counted, parts = _counted(spec), _parts(spec)
        shared = [stem for stem in set(asked) if stem in counted]
        telling = [stem for stem in shared if says_something(stem) or stem in name_stems(spec)]
        writes = 0.5 if spec.writes is None else float(spec.writes)
        signs[spec.name] = {
            "summary": whole[parts[0]],
            "bare_summary": bare[parts[0]],
            "name": bare[parts[1]],
            "best_part": max(whole[part] for part in parts[1:]),
            "own_words": math.log1p(sum(math.log1p(counted[stem]) / spread[stem] for stem in telling)),
            "name_words": _share_of_name(spec, set(asked), spread),
            "first_word": float(bool(asked) and asked[0] in telling) / max(spread[asked[0]] if asked else 1, 1),
            "takes_the_address": float("@" in text and any("mail" in stem for stem in _parameter_stems(spec))),
            "parameter_words": math.log1p(len(_parameter_stems(spec) & set(asked))),
            "number_lacking": float(_needs_a_number(spec) and not has_digits),
            "key_lacking": float(_needs_a_key(spec) and not has_digits),
            "needs_nothing": float(not spec.schema.get("required")),
            "leaves_values": float(not spec.schema["properties"] and _without_values(text) != text),
            "write": writes,
            "write_ordered": writes * act["order"],
            "read_ordered": (1 - writes) * act["order"],
        }
    return signs


def _signs_of_no_tool(text: str, tools: Sequence[ToolSpec], act: ActOdds) -> dict[str, float]:
    """A needless read costs little, so the bar is another where the tools that might be called are declared."""
    words = text.split()
    of_the_text = {
        "any": 1.0,
        "order": act["order"],
        "question": act["question"],
        "code": float(any(map(str.isdigit, text)) or "@" in text),
        "name": float(any(word[:1].isupper() and len(word) > 1 for word in words[1:])),
        "length": math.log(len(words) or 1) / 3,
    }
    kind = "undeclared" if any(spec.writes is None for spec in tools) else "declared"
    signs = {f"none_{kind}_{name}": value for name, value in of_the_text.items()}
    return signs | {f"none_{name}": value for name, value in act.items()}


def says_something(stem: str) -> bool:
    return len(stem) > 2 and stem not in common_stems()


def _respelled(asked: list[str], tools: Sequence[ToolSpec]) -> list[str]:
    """A long word that is one slip away from a word of the tools is read as that word."""
    from rapidfuzz.distance import OSA

    own = sorted({stem for spec in tools for stem in name_stems(spec) if len(stem) > SHORTEST_WORD})
    slips = {
        stem: word
        for stem in asked
        for word in own
        if len(stem) > SHORTEST_WORD and stem not in own and stem[:3] == word[:3] and OSA.distance(stem, word) <= 1
    }
    return [slips.get(stem, stem) for stem in asked]


def _share_of_name(spec: ToolSpec, asked: set[str], spread: Counter[str]) -> float:
    worth = {stem: 1 / spread[stem] for stem in name_stems(spec)}
    return sum(share for stem, share in worth.items() if stem in asked) / (sum(worth.values()) or 1)


def _without_values(text: str) -> str:
    """Names, codes and addresses say nothing of the tool, and weigh on the meaning."""
    first, *rest = text.split() or [""]
    return " ".join([first, *(word for word in rest if not re.search(r"^[A-ZÀ-Þ]|[\d@]", word))])


@lru_cache(maxsize=4096)
def _parts(spec: ToolSpec) -> list[str]:
    """Its summary, its name in words, and each sentence of its description."""
    described = [sentence.strip() for sentence in sentences(spec.description.strip())[:_MOST_PARTS]]
    return [summary(spec), " ".join(words_of(spec.name)), *described]


@lru_cache(maxsize=4096)
def _counted(spec: ToolSpec) -> Counter[str]:
    return Counter(stems(f"{spec.name} {spec.description}"))


@lru_cache(maxsize=4096)
def _parameter_stems(spec: ToolSpec) -> frozenset[str]:
    words = []
    for name, schema in spec.schema["properties"].items():
        said = merged(schema)
        words += stems(f"{name} {said.get('enum', '')} {merged(said.get('items')).get('enum', '')}")
    return frozenset(word for word in words if len(word) > 2)


def _needs_a_key(spec: ToolSpec) -> bool:
    return any(is_identifier(parameter_of(spec, name)) for name in spec.schema.get("required", ()))


def _needs_a_number(spec: ToolSpec) -> bool:
    required = [merged(spec.schema["properties"].get(name)) for name in spec.schema.get("required", ())]
    return any(schema.get("type") in ("integer", "number") for schema in required)


@cache
def fitted_weights() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_bytes())
    return weights

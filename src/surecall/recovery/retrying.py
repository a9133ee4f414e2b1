"""After a plain error: again with the closest known values, with what a lookup finds, or with the error."""

import re
from typing import Any

from surecall.calls import Call
from surecall.checks import alternatives
from surecall.checks.evidence import Step
from surecall.checks.values import parameter_of
from surecall.recovery import linking, lookups
from surecall.recovery.grounding import is_an_expression
from surecall.recovery.moves import Moves
from surecall.text.names import names_in
from surecall.text.words import contains, fold


def try_again(moves: Moves) -> bool:
    for step in [*moves.open_failures(), *_led_nowhere(moves)]:
        if _with_known_values(step, moves) or _with_the_search(moves) or (step.failed and _in_another_way(step, moves)):
            return True
    return False


def _with_the_search(moves: Moves) -> bool:
    search = moves.situation.search_on_offer
    if search is None or any(step.name == search.name for step in moves.steps):
        return False
    return moves.once("the search") and moves.ask_to_fill(search, "as its first pick gave nothing")


def _led_nowhere(moves: Moves) -> list[Step]:
    """The reads that gave only a few words for a name that another read did know."""
    reads = [step for step in moves.situation.found if not step.may_write]
    bare = [step for step in reads if not re.search(r"[\d{\[]", step.result[:2000])]
    return [step for step in bare if linking.found_in_place_of(step, moves.situation)]


def _with_known_values(step: Step, moves: Moves) -> bool:
    spec, situation = moves.spec(step.name), moves.situation
    if any(call["name"] == step.name for call in moves.plan["waiting"]):
        return False  # a lookup is under way for it
    better = alternatives.better_values(step, situation.evidence)
    if not better and not spec.writes:
        better = linking.found_in_place_of(step, situation)
    if not better or not moves.once(f"again {step.name}"):
        return False
    if all(len(values) == 1 for values in better.values()):
        args = step.args | {name: _as(step.args[name], values[0]) for name, values in better.items()}
        return moves.call(spec, args, "again, with a known value")
    kept = {name: [value] for name, value in step.args.items() if isinstance(value, str)}
    return moves.ask_to_fill(spec, "again, with known values", kept | better)


def _in_another_way(step: Step, moves: Moves) -> bool:
    """A query is mended, a code may be another read's, and a word may name something that a lookup finds."""
    spec = moves.spec(step.name)
    texts = {name: value for name, value in step.args.items() if isinstance(value, str)}
    texts = {name: value for name, value in texts.items() if "enum" not in parameter_of(spec, name).schema}
    if spec.writes is False and _with_the_name_alone(step, texts, moves):
        return True
    if not texts or not moves.once(f"elsewhere {step.name}"):
        return False
    name, value = next(iter(texts.items()))
    if name in spec.composes or is_an_expression(value):
        return spec.writes is False and moves.ask_to_fill(spec, "again, with its error")
    if any(map(str.isdigit, value)) and value in moves.request:
        return not spec.writes and _give_to_another_read(value, moves)
    rest = {key: kept for key, kept in step.args.items() if key != name}
    moves.plan["waiting"].append(Call(name=step.name, args=rest, id=""))
    return lookups.complete_waiting(moves)


def _with_the_name_alone(step: Step, texts: dict[str, str], moves: Moves) -> bool:
    """The model may have written words of its own around a name that the user gave."""
    spec, names = moves.spec(step.name), names_in(moves.request)
    for key, text in texts.items():
        inside = [name for name in names if contains(fold(text), fold(name))]
        is_padded = len(inside) == 1 and fold(text) not in fold(moves.request)
        if is_padded and key not in spec.composes and not is_an_expression(text) and moves.once(f"name {step.name}"):
            return moves.call(spec, step.args | {key: inside[0]}, "again, with the name alone")
    return False


def _give_to_another_read(code: str, moves: Moves) -> bool:
    used = {step.name for step in moves.steps}
    read = next((read for read in moves.situation.reads if read.name not in used), None)
    if read is None or len(takes := linking.required(read)) != 1 or not moves.once("another read"):
        return False
    call = Call(name=read.name, args={takes[0]: code}, id="")
    if moves.rules.validate(call) or not moves.begins_lookup(read, code):
        return False
    return moves.run([call], "on a code that another tool did not know")


def _as(given: Any, value: Any) -> Any:
    return [value] if isinstance(given, list) else value

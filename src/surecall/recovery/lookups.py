"""Completing a call that waits for a value: from a result, from a lookup, or from the turn before."""

from typing import Any

from surecall.calls import Call, ToolSpec
from surecall.checks.values import Leaf, parameter_of
from surecall.recovery import linking
from surecall.recovery.moves import Moves
from surecall.text.names import names_in

MOST_LOOKUPS = 2  # for one value
MOST_MATCHES = 3  # that are all read, which is quicker than asking
MOST_CHOICES = 24


def complete_waiting(moves: Moves) -> bool:
    situation = moves.situation
    mended = {step.name for step in moves.steps if step.failed} & {step.name for step in situation.found}
    moves.plan["waiting"] = [call for call in moves.plan["waiting"] if call["name"] not in mended]
    for call in moves.plan["waiting"]:
        spec = moves.spec(call["name"])
        if any(linking.is_the_users_to_give(leaf, spec, situation) for leaf in moves.lacking(call)):
            continue
        for leaf in moves.lacking(call):
            values = _figure_to_convert(call, moves) or _found_for(leaf, spec, moves) or _codes_for(leaf, spec, moves)
            if not values and (_follow_a_result(leaf, call, moves) or _look_up(leaf, call, moves)):
                return True
            if len(values := values or _remembered_for(leaf, call, moves)) == 1:
                call["args"][leaf.key] = values[0]
        if _finish(call, spec, moves):
            return True
    return False


def _finish(call: Call, spec: ToolSpec, moves: Moves) -> bool:
    lacking = [leaf for leaf in moves.lacking(call) if leaf.required or _found_for(leaf, spec, moves)]
    if not lacking:
        moves.plan["waiting"].remove(call)
        return moves.run([call], "with what was found")
    if spec.writes is not False:
        return False
    leaf, values = lacking[0], _found_for(lacking[0], spec, moves)
    if len(lacking) == 1 and 1 < len(values) <= MOST_MATCHES:
        moves.plan["waiting"].remove(call)
        return moves.run([call | {"args": call["args"] | {leaf.key: value}} for value in values], "for each match")
    steps = moves.situation.found or moves.situation.remembered
    choices = [value for step in steps for value in linking.plain_values(leaf, step)][:MOST_CHOICES]
    if values or not choices or not moves.once(f"fill {spec.name} {len(moves.steps)}"):
        return False
    return moves.ask_to_fill(spec, "on the results", {leaf.key: choices})


def _found_for(leaf: Leaf, spec: ToolSpec, moves: Moves) -> list[Any]:
    return linking.candidates(leaf, spec, moves.situation.found, moves.request)


def _figure_to_convert(call: Call, moves: Moves) -> list[Any]:
    """The figure is known, so a conversion that lacks only that need not be filled in again."""
    conversion = moves.situation.conversion
    if not (conversion and moves.situation.is_for_the_conversion(moves.spec(call["name"]))):
        return []
    has_a_figure = any(map(str.isdigit, str(list(call["args"].values()))))
    return [conversion.figure] if len(moves.lacking(call)) == 1 and not has_a_figure else []


def _codes_for(leaf: Leaf, spec: ToolSpec, moves: Moves) -> list[Any]:
    """The request's one code, for a read that takes nothing else and for which the model passed it over."""
    if spec.writes is not False or leaf.schema.get("type") != "string" or linking.required(spec) != [leaf.key]:
        return []
    codes = [name for name in names_in(moves.request) if any(map(str.isdigit, name))]
    return codes if len(codes) == 1 and not any(codes[0] in str(step.args) for step in moves.steps) else []


def _remembered_for(leaf: Leaf, call: Call, moves: Moves) -> list[Any]:
    """What the last turn was about, for "it". Not when the user has named something else."""
    previous = moves.situation.evidence.previous
    if previous is None or any(step.args for step in moves.steps if not step.may_write):
        return []
    seen = str([call["args"], *((step.args, step.result) for step in previous.steps)])
    if any(name not in seen for name in names_in(moves.request)):
        return []
    given = [step.args[leaf.key] for step in previous.steps if leaf.key in step.args and not step.failed]
    found = linking.candidates(leaf, moves.spec(call["name"]), previous.steps, moves.request)
    return found or list(dict.fromkeys(given))


def _follow_a_result(leaf: Leaf, call: Call, moves: Moves) -> bool:
    """A read that the results lead to costs no request."""
    situation, spec = moves.situation, moves.spec(call["name"])
    used = {step.name for step in moves.steps} | {spec.name}
    for read in dict.fromkeys([*linking.lookups_for(leaf, spec, situation), *situation.reads]):
        if read.name in used or not (args := linking.completed(read, situation.found, moves.request)):
            continue
        takes_a_key = any(linking.is_found_elsewhere(parameter_of(read, name), read, situation) for name in args)
        if (takes_a_key or not _spans(call, moves)) and moves.call(read, args, "on a result"):
            return True
    return False


def _look_up(leaf: Leaf, call: Call, moves: Moves) -> bool:
    situation, spec, spans = moves.situation, moves.spec(call["name"]), _spans(call, moves)
    may_be_found = names_in(moves.request) or linking.is_found_elsewhere(leaf, spec, situation)
    if not spans or (not moves.steps and moves.was_a_guess(call) and not may_be_found):
        return False
    if not spec.writes and any(step.args for step in situation.found):
        return False  # the results are to be chosen from
    used = {step.name for step in moves.steps}
    reads = [read for read in linking.lookups_for(leaf, spec, situation) if read.name not in used]
    tries_left = MOST_LOOKUPS - sum(wanted == leaf.key for _, wanted in moves.lookups)
    for read in [read for read in reads if _can_be_filled(read, moves)][: max(tries_left, 0)]:
        if moves.begins_lookup(read, leaf.key) and _search(read, spans, f"to find {leaf.key}", moves):
            return True
    return False


def _can_be_filled(read: ToolSpec, moves: Moves) -> bool:
    kinds = {parameter_of(read, name).schema.get("type") for name in linking.required(read)}
    return kinds.isdisjoint({"integer", "number"}) or any(map(str.isdigit, moves.request))


def _search(read: ToolSpec, spans: list[str], why: str, moves: Moves) -> bool:
    """A search with one text to fill is held to the words of the request that nothing explains."""
    takes = linking.required(read)
    schema = parameter_of(read, takes[0]).schema if len(takes) == 1 else {}
    if schema.get("type") != "string" or "enum" in schema:
        return moves.ask_to_fill(read, why)
    if len(spans) == 1:
        return moves.call(read, {takes[0]: spans[0]}, why)
    return moves.ask_to_fill(read, why, {takes[0]: spans})


def _spans(call: Call, moves: Moves) -> list[str]:
    explained = [call["args"], *(step.args for step in moves.situation.found)]
    spans = moves.situation.spans(moves.spec(call["name"]), explained)
    # The model may have told better where a name ends, as in "Tour de Belém".
    tried = [str(value) for step in moves.steps if step.failed for value in step.args.values()]
    whole = [value for value in tried if value in moves.request and any(span in value for span in spans)]
    return whole[:1] or spans

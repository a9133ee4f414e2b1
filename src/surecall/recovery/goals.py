"""Going on to the tools that the rest of a request is for."""

from surecall.calls import ToolSpec
from surecall.checks import fit
from surecall.checks.evidence import Step
from surecall.recovery import linking
from surecall.recovery.moves import Moves
from surecall.recovery.situation import likeliest
from surecall.text.names import names_in
from surecall.text.words import fold


def serve_the_rest(moves: Moves) -> bool:
    situation, waiting = moves.situation, {call["name"] for call in moves.plan["waiting"]}
    if not moves.steps or any(moves.spec(name).writes for name in waiting):
        return False
    if any(_read_for_the_name_left(step, moves) for step in situation.found):
        return True
    wanted = [moves.spec(name) for name in situation.goals]
    if not any(step.writes for step in moves.steps):
        wanted += [spec for spec in situation.offered[:1] if spec.writes is False] + _further_reads(moves)
    used = waiting | {step.name for step in moves.steps}
    return any(spec.name not in used and moves.once(f"goal {spec.name}") and _serve(spec, moves) for spec in wanted)


def go_further(moves: Moves) -> bool:
    """An answer that makes a value up shows that the results lack it."""
    odds, used = moves.situation.odds_of_the_rest(), {step.name for step in moves.steps}
    reads = [spec for spec in moves.situation.reads if odds and spec.name not in used]
    if not reads or not moves.once("further"):
        return False
    return _serve(max(reads, key=lambda spec: odds[spec.name]), moves)


def try_a_read(moves: Moves) -> bool:
    reads = moves.situation.reads
    return bool(reads) and moves.once("any read") and moves.ask_to_fill(reads[0], "as the model could not answer")


def _read_for_the_name_left(step: Step, moves: Moves) -> bool:
    """Two parts of the request are for the same read, and the model filled it in for one of them."""
    spec, parts = moves.spec(step.name), moves.situation.goals.get(step.name, ())
    names = [name for part in parts for name in names_in(part)]
    if spec.writes is not False or len(step.args) != 1 or not len(names) == len(parts) > 1:
        return False
    [(key, value)] = step.args.items()
    left = _names_left(spec, moves)
    return value in names and any(moves.call(spec, {key: name}, "for a part of the request") for name in left)


def _names_left(spec: ToolSpec, moves: Moves) -> list[str]:
    """The names in this tool's parts of the request that no call has used."""
    used, parts = fold(str([step.args for step in moves.steps])), moves.situation.goals.get(spec.name, ())
    return [name for part in parts for name in names_in(part) if fold(name) not in used]


def _serve(spec: ToolSpec, moves: Moves) -> bool:
    if spec.writes is False and not _names_left(spec, moves):
        args = linking.completed(spec, moves.situation.found, moves.request)
        if args and moves.call(spec, args, "on a result"):
            return True
    return moves.ask_to_fill(spec, "for a part of the request")


def _further_reads(moves: Moves) -> list[ToolSpec]:
    situation = moves.situation
    odds = situation.odds_of_the_conversion
    if situation.found and not (odds or situation.is_a_follow_up):  # a follow-up's words were seen to name no tool
        odds = situation.odds_of_the_rest()
    further = [spec for spec in situation.reads if odds and likeliest(odds) == spec.name]
    # The request names a listed thing, and no result so far speaks of it.
    names = [str(record.fields[0][1]) for record in fit.named_records(situation.evidence)]
    if names and not any(name in f"{step.args} {step.result}" for name in names for step in moves.steps):
        further += [spec for spec in situation.reads if not linking.required(spec)]
    return further

"""What to do next: the model proposes and fills in calls, and this keeps it going until the request is served."""

from dataclasses import dataclass
from typing import Any

from surecall.calls import Call, RawCall, ToolSpec
from surecall.guard import vetting
from surecall.guard.draft import Ask, Plan, Progress, Verdict
from surecall.guard.evidence import Step
from surecall.guard.words import contains, fold
from surecall.guide import intent, linking, parameters, wording
from surecall.guide.mentions import Mention, stems
from surecall.guide.results import came_to_nothing, fields_of
from surecall.guide.situation import Situation, required, summary

MOST_STEPS = 8
MOST_SEARCHES = 2  # requests spent on finding a tool for something that the user named
WORTH_A_CALL = 0.22  # how much of the request a tool must explain that the tools already used do not


@dataclass
class Planner:
    situation: Situation
    plan: Plan
    progress: Progress
    validate: vetting.Validate
    verdict: Verdict

    def decide(self) -> Verdict:
        """The first of these that applies."""
        within_limits = len(self.steps) < MOST_STEPS and not self._writes_made()
        moves = (self._finish_write, self._serve_mentions, self._serve_clauses, self._follow_results)
        if not (within_limits and any(move() for move in moves)) and not self._finish_write():
            self._conclude()
        return self.verdict

    def run(self, calls: list[RawCall], why: str = "") -> bool:
        vetted = vetting.vet(calls, self.situation.evidence, self.progress, self.validate)
        if vetted.doubted:  # a weak model would only insist, and its values have been traced already
            insisting = self.progress | {"doubted": vetted.doubted}
            vetted = vetting.vet(calls, self.situation.evidence, insisting, self.validate)
        self.verdict.calls += vetted.calls
        self.verdict.interventions += vetted.interventions
        if why and vetted.calls:
            self.verdict.note("next_step", "added", f"{vetted.calls[0]['name']} was called {why}.")
        return bool(vetted.calls)

    @property
    def steps(self) -> list[Step]:
        return self.situation.evidence.steps

    @property
    def known(self) -> list[Step]:
        """The results that may feed a call. Earlier ones count when the request names nothing of its own."""
        return self.situation.found or ([] if self._unserved() else self.situation.remembered)

    def _spec(self, call: Call) -> ToolSpec:
        return self.situation.evidence.tools[call["name"]]

    def _writes_made(self) -> bool:
        return any(step.writes for step in self.steps) and not self._waiting_writes()

    def _waiting_writes(self) -> list[Call]:
        return [call for call in self.plan["waiting"] if self._spec(call) not in self.situation.reads]

    def _unused_reads(self) -> list[ToolSpec]:
        used = {step.name for step in self.situation.found}
        return [spec for spec in self.situation.reads if spec.name not in used]

    def _once(self, attempt: str) -> bool:
        if attempt in self.plan["tried"]:
            return False
        self.plan["tried"].append(attempt)
        return True

    def _ask_to_fill(self, tools: list[ToolSpec], why: str) -> bool:
        if not tools or self.progress["requests_left"] < 2:
            return False
        self.verdict.ask = Ask(mode="propose", tools=[spec.name for spec in tools])
        self.verdict.note("next_step", "added", f"The model was asked for {' or '.join(self.verdict.ask['tools'])} {why}.")
        return True

    def _linked(self, spec: ToolSpec, given: dict[str, Any]) -> dict[str, Any] | None:
        """The arguments, completed from results; None unless each gap has exactly one candidate."""
        found = {name: linking.candidates(spec, name, self.known) for name in required(spec) if name not in given}
        if all(len(values) == 1 for values in found.values()):
            return given | {name: values[0] for name, values in found.items()}
        return None

    def _finish_write(self) -> bool:
        """Complete a write that the model proposed without an identifier, once a lookup has found it."""
        for call in self._waiting_writes():
            if self.known and (args := self._linked(self._spec(call), call["args"])) is not None:
                self.plan["waiting"].remove(call)
                if self.run([RawCall(name=call["name"], arguments=args)], "with what the lookup found"):
                    return True
        return False

    def _unserved(self) -> list[Mention]:
        """What the user named that no call has made use of."""
        calls = [*(step.args for step in self.situation.found), *(call["args"] for call in self._waiting_writes())]
        used = [fold(str(value)) for args in calls for value in args.values()]
        results = fold(" ".join(step.result[:2000] for step in self.situation.found))
        return [
            mention
            for mention in self.situation.mentions
            if not (mention.kind == "number" and self.situation.found + self._waiting_writes())  # type: ignore[operator]
            and not any(contains(text, fold(mention.text)) or contains(fold(mention.text), text) for text in used)
            and not contains(results, fold(mention.text))
        ]

    def _serve_mentions(self) -> bool:
        """Find a tool for something that the user named and that led nowhere yet."""
        searches = sum(attempt.startswith("search") for attempt in self.plan["tried"])
        values = [mention.text for mention in self._unserved()]
        if not self.situation.found and not self.situation.mentions:  # a plain word, such as the name of a plant
            spare = stems(self.situation.topic) - self.situation.tool_stems
            waits = any(parameters.is_identifier(parameters.of(self._spec(c), name)) for c in self._waiting_writes() for name in required(self._spec(c)) if name not in c["args"])
            values = ["A word"] if self.steps or (spare and waits and not self.known) else []
        best = max(self.situation.relevance.values())
        off_topic = not self.steps and best < intent.ON_TOPIC and not intent.shares_words(self.situation)
        if not values or searches >= (1 if self.situation.found else MOST_SEARCHES) or (off_topic and not self._waiting_writes()):
            return False
        failed = [step for step in self.steps if came_to_nothing(step)]
        if any(self._was_the_right_tool(step) for step in failed):
            return False
        if self.situation.found and self._goal() and self._feeds(self._goal()):
            return False  # it may be the other argument of the next call
        tried = {step.name for step in failed} | {name for attempt in self.plan["tried"] for name in attempt.split()}
        tools = [
            spec
            for spec in self.situation.reads
            if spec.name not in tried
            and len(required(spec)) <= len(values)
            and any(linking.can_hold(parameters.of(spec, name), v) for name in (required(spec) or spec.schema["properties"]) for v in values)
        ]
        tools.sort(key=lambda spec: -self._promise(spec))
        self.plan["tried"].append(f"search {tools[0].name if tools else ''}")
        return self._ask_to_fill(tools[:1], "about what the user named")

    def _was_the_right_tool(self, step: Step) -> bool:
        """A tool that takes codes was given a code: the thing does not exist, and no other tool will find it."""
        spec = self.situation.evidence.tools[step.name]
        takes_codes = any(
            parameters.is_identifier(leaf := parameters.of(spec, name)) and any(map(str.isdigit, str(value))) and linking.can_hold(leaf, value)
            for name, value in step.args.items()
        )
        return takes_codes and spec in self.situation.reads[:1]

    def _promise(self, spec: ToolSpec) -> float:
        """How likely a tool is to serve the request, or to find what a waiting call lacks."""
        goals = [self._spec(call) for call in self.plan["waiting"]]
        goals += [self.situation.evidence.tools[step.name] for step in self.steps if came_to_nothing(step)]
        lacks = [parameters.text(parameters.of(goal, name)) for goal in goals if goal is not spec for name in required(goal)]
        gives = max((self.situation.close(text, summary(spec)) + 0.2 * bool(stems(text) & stems(spec.description)) for text in lacks), default=0)
        return self.situation.relevance[spec.name] + gives / 2

    def _serve_clauses(self) -> bool:
        """Call a tool that takes no argument, when a part of the request is plainly about it."""
        if self._waiting_writes() or not self.situation.reads:
            return False
        for clause in intent.clauses(self.situation) or [self.situation.topic]:
            scores = self.situation.relevance_to(clause)
            best = max(self.situation.reads, key=lambda spec: scores[spec.name])
            fresh = all(step.name != best.name for step in self.steps) and scores[best.name] >= intent.CLEARLY_ON_TOPIC
            if fresh and not required(best) and self.run([RawCall(name=best.name, arguments={})], "as the request is about it"):
                return True
        return False

    def _goal(self) -> ToolSpec | None:
        """The unused read that best explains what the results so far leave of the request."""
        unused = [spec for spec in self._unused_reads() if required(spec) and f"follow {spec.name}" not in self.plan["tried"]]
        if not unused or not self.known or self._waiting_writes():
            return None
        tools = self.situation.evidence.tools
        covered = " ".join(
            f"{summary(tools[step.name])} {', '.join(field.label for field in fields_of(step)[:8])}" for step in self.known
        )
        texts = [summary(spec) for spec in unused]
        (to_covered, *to_tools), (_, *overlaps) = self.situation.closeness([self.situation.topic, covered], [covered, *texts])
        proposed = {call["name"] for call in self.plan["waiting"]} | {step.name for step in self.steps}
        new_words = stems(self.situation.topic) - stems(covered)
        gains = {
            spec: (direct - to_covered * overlap) / max(1 - overlap**2, 0.01) ** 0.5
            + 0.12 * (spec.name in proposed)
            + 0.12 * bool(new_words & stems(summary(spec)))
            for spec, direct, overlap in zip(unused, to_tools, overlaps, strict=True)
        }
        best = max(gains, key=gains.__getitem__)
        import os
        if os.environ.get("DBG"): print("   gain", self.situation.request[:50], {s.name: round(g, 2) for s, g in gains.items() if g > 0.1})
        return best if gains[best] >= WORTH_A_CALL else None

    def _feeds(self, spec: ToolSpec | None) -> bool:
        values = [field.value for step in self.known for field in fields_of(step)]
        return spec is not None and any(linking.can_hold(parameters.of(spec, name), v) for name in required(spec) for v in values)

    def _follow_results(self) -> bool:
        """Go on to the next read while the request, or a waiting write, needs more than the results give."""
        goal = self._goal()
        if not self.known or not (goal or self._waiting_writes()):
            return False
        fresh = [spec for spec in self._unused_reads() if required(spec) and f"follow {spec.name}" not in self.plan["tried"]]
        for spec in sorted(fresh, key=lambda spec: spec is not goal):  # any other is a stepping stone
            args = self._linked(spec, {})
            if args and self._once(f"follow {spec.name}") and self.run([RawCall(name=spec.name, arguments=args)], "on a result"):
                return True
        if goal and self._feeds(goal) and self._once(f"follow {goal.name}"):
            return self._ask_to_fill([goal], "on the results")
        return False

    def _conclude(self) -> None:
        situation, verdict = self.situation, self.verdict
        waiting = self._waiting_writes() or ([] if self.steps else self.plan["waiting"][:1])
        on_topic = waiting and situation.relevance[waiting[0]["name"]] >= intent.CLEARLY_ON_TOPIC
        recalls = not self.steps and self.known and situation.reads and situation.reads[0].name in {s.name for s in self.known}
        if self._waiting_writes() or (on_topic and not recalls):
            verdict.text, verdict.stop = wording.ask_for(waiting[0], self.known, situation), "asked"
        elif any(step.writes for step in self.steps) or (self.steps and not situation.found):
            verdict.text, verdict.stop = wording.outcome(situation), "answered"
        elif self.progress["requests_left"] <= 0:
            verdict.text, verdict.stop = wording.outcome(situation), "budget"
        else:
            verdict.ask = Ask(mode="report" if self.steps or recalls else "answer", tools=[])

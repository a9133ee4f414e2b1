"""What to do next: the model proposes and fills in calls, and this keeps it going until the request is served."""

from dataclasses import dataclass, field
from typing import Any

from surecall.calls import Call, RawCall, ToolSpec, summary
from surecall.guard import vetting
from surecall.guard.draft import Ask, Plan, Progress, Verdict
from surecall.guard.evidence import Step
from surecall.guide import goals, intent, linking, lookups, loose_ends, parameters, wording
from surecall.guide.grounding import may_look_back
from surecall.guide.mentions import stems
from surecall.guide.results import narrowed
from surecall.guide.situation import Situation, required

MOST_STEPS = 8
LEAD = 0.1  # in relevance, by which a tool must beat those that already ran
MOST_SEARCHES = 3  # tools tried on something that the user named
_OPERATORS = str.maketrans("×x÷", "**/")


@dataclass
class Planner:
    situation: Situation
    plan: Plan
    progress: Progress
    validate: vetting.Validate
    verdict: Verdict
    refusals: list[str] = field(default_factory=list)  # why proposed calls could not run

    def decide(self) -> Verdict:
        """The first move that applies. A finished write leaves only the other parts of the request."""
        written = any(step.writes for step in self.steps) and not self._waiting_writes()
        reads = (
            []
            if written or self._needs_the_user()
            else [self._serve_formula, self._serve_mentions, self._follow_results, self._serve_plain_words]
        )
        if not written or intent.clauses(self.situation):
            reads.append(self._serve_clauses)
        if not any(move() for move in [self._finish_write, *(reads if len(self.steps) < MOST_STEPS else ())]):
            self._conclude()
        return self.verdict

    def run(self, calls: list[RawCall]) -> bool:
        vetted = vetting.vet(calls, self.situation.evidence, self.progress, self.validate)
        if vetted.doubted:  # a weak model would only insist, and its values have been traced already
            insisting = self.progress | {"doubted": vetted.doubted}
            vetted = vetting.vet(calls, self.situation.evidence, insisting, self.validate)
        self.verdict.calls += vetted.calls
        self.verdict.interventions += vetted.interventions
        self.refusals += [note["reason"] for note in vetted.interventions if note["action"] == "refused"]
        return bool(vetted.calls)

    @property
    def steps(self) -> list[Step]:
        return self.situation.evidence.steps

    def _spec(self, call: Call) -> ToolSpec:
        return self.situation.evidence.tools[call["name"]]

    def _waiting_writes(self) -> list[Call]:
        return [call for call in self.plan["waiting"] if self._spec(call) not in self.situation.reads]

    def _needs_the_user(self) -> bool:
        """Whether a write lacks a value that no lookup can give."""
        specs = [(self._spec(call), call["args"]) for call in self._waiting_writes()]
        return any(linking.is_the_users_to_give(leaf, s) for s, args in specs for leaf in parameters.lacking(s, args))

    def _once(self, attempt: str) -> bool:
        if attempt in self.plan["tried"]:
            return False
        self.plan["tried"].append(attempt)
        return True

    def _call(self, spec: ToolSpec, args: dict[str, Any], why: str) -> bool:
        in_order = {name: args[name] for name in spec.schema["properties"] if name in args}
        if runs := self.run([RawCall(name=spec.name, arguments=in_order)]):
            self.verdict.note("next_step", "added", f"{spec.name} was called {why}.")
        return runs

    def _ask_to_fill(self, spec: ToolSpec, why: str) -> bool:
        if self.progress["requests_left"] < 2:
            return False
        self.verdict.ask = Ask(mode="propose", tools=[spec.name])
        self.verdict.note("next_step", "added", f"The model was asked to call {spec.name} {why}.")
        return True

    def _finish_write(self) -> bool:
        """Complete a write that the model proposed without an identifier, once a lookup has found it."""
        situation = self.situation
        for call in self._waiting_writes():
            steps = situation.leads if situation.found else []
            if not situation.found and may_look_back(call["args"], situation):
                steps = [narrowed(step, situation.request) for step in situation.remembered]
            steps = [step for step in steps if loose_ends.is_about_the_request(step, self.plan["waiting"], situation)]
            if args := linking.completed(self._spec(call), call["args"], steps):
                self.plan["waiting"].remove(call)
                if self._call(self._spec(call), args, "with what the lookup found"):
                    return True
        return False

    def _serve_formula(self) -> bool:
        spec = intent.calculator(self.situation)
        if spec is None or any(step.name == spec.name for step in self.steps):
            return False
        formula = next(mention.text for mention in self.situation.mentions if mention.kind == "formula")
        return self._call(spec, {required(spec)[0]: formula.translate(_OPERATORS)}, "on the formula in the request")

    def _serve_mentions(self) -> bool:
        """Find a tool for something that the user named and that led nowhere yet."""
        situation, values = self.situation, loose_ends.to_look_up(self.plan["waiting"], self.situation)
        if not (values or self._may_name_something()):
            return False
        if (goal := self._goal()) and len(required(goal)) > 1 and linking.feeds(goal, self.situation.leads):
            return False  # what is left may be the other argument of the next call
        for spec in lookups.for_values(values, self.plan["waiting"], situation):
            searches = sum(attempt.startswith("search") for attempt in self.plan["tried"])
            if searches >= MOST_SEARCHES or not self._once(f"search {spec.name}"):
                continue
            if not spec.schema["properties"]:
                if self._call(spec, {}, "to find what the user means"):
                    return True
                continue
            name, *others = required(spec) or spec.schema["properties"]
            if len(values) > 1 or not values or (others and required(spec)):
                return self._ask_to_fill(spec, "about what the user named")
            if self._call(spec, {name: values[0]}, "on what the user named"):
                return True
        return False

    def _may_name_something(self) -> bool:
        """Whether a call lacks a value, and the request has a plain word that a lookup could turn into it."""
        spare = stems(self.situation.topic) - self.situation.tool_stems
        has_more = self.steps or self.situation.known or (self.situation.names and not self._waiting_writes())
        return bool(spare and self.plan["waiting"]) and not has_more

    def _serve_plain_words(self) -> bool:
        """A weak model likes a tool that takes nothing, also when the request has the words of another."""
        situation = self.situation
        if not self.steps or any(step.args for step in self.steps) or self._waiting_writes():
            return False
        used = " ".join(f"{summary(situation.evidence.tools[step.name])} {step.result[:2000]}" for step in self.steps)
        left = stems(situation.topic) - stems(used)
        for spec in self._untried_reads() if left - situation.tool_stems else ():
            takes_words = not any(map(parameters.is_identifier, parameters.lacking(spec, {})))
            if takes_words and left & stems(spec.description) and self._once(f"follow {spec.name}"):
                return self._ask_to_fill(spec, "as the request has its words")
        return False

    def _serve_clauses(self, on_topic: float = intent.ON_TOPIC) -> bool:
        """Call the tool that a part of the request is plainly about, if the model passed it over."""
        situation, parts = self.situation, intent.clauses(self.situation)
        if self._waiting_writes() or not situation.reads:
            return False
        for clause in parts or [situation.topic]:
            scores = situation.relevance_to(clause)
            best = max(situation.reads, key=lambda spec: scores[spec.name])
            used = [scores[step.name] + LEAD for step in situation.found]
            least = max([on_topic - LEAD * bool(parts), *used])
            if scores[best.name] < least or any(step.name == best.name for step in self.steps):
                continue
            if not required(best) and self._call(best, {}, "as the request is about it"):
                return True
            if required(best) and parts and situation.found and self._once(f"follow {best.name}"):
                return self._ask_to_fill(best, "for a part of the request")
        return False

    def _untried_reads(self) -> list[ToolSpec]:
        used = {step.name for step in self.situation.found}
        fresh = [spec for spec in self.situation.reads if f"follow {spec.name}" not in self.plan["tried"]]
        return [spec for spec in fresh if spec.name not in used and required(spec)]

    def _goal(self) -> ToolSpec | None:
        if self._waiting_writes():
            return None
        proposed = {call["name"] for call in self.plan["waiting"]} | {step.name for step in self.steps}
        return goals.still_wanted(self._untried_reads(), self.situation.leads, proposed, self.situation)

    def _follow_results(self) -> bool:
        """Go on to the next read while the request, or a waiting write, needs more than the results give."""
        goal = self._goal()
        if not self.situation.known or not (goal or self._waiting_writes()):
            return False
        known = self.situation.leads
        linked = {spec: args for spec in self._untried_reads() if (args := linking.completed(spec, {}, known))}
        if goal and goal not in linked:
            # Another read is a stepping stone. It comes first if it says that it gives what the goal takes.
            takes = stems(" ".join(required(goal)))
            announced = {spec: args for spec, args in linked.items() if takes & stems(spec.description)}
            if not announced and linking.feeds(goal, known) and self._once(f"fill {goal.name} {len(known)}"):
                return self._ask_to_fill(goal, "on the results")
            linked = announced or linked
        return any(
            self._once(f"follow {spec.name}") and self._call(spec, linked[spec], "on a result")
            for spec in sorted(linked, key=lambda spec: spec is not goal)
        )

    def go_further(self) -> bool:
        """A report that makes a value up shows that the results lack it: take the read that they lead to."""
        if not self._once("further") or len(self.steps) >= MOST_STEPS:
            return False
        if self._serve_clauses(on_topic=0):
            return True
        for spec in self._untried_reads():
            args = linking.completed(spec, {}, self.situation.leads)
            if args and self._once(f"follow {spec.name}") and self._call(spec, args, "as the results were not enough"):
                return True
        return False

    def _conclude(self) -> None:
        situation, verdict = self.situation, self.verdict
        best = situation.reads[0].name if situation.reads else None
        has_results = bool(self.steps) or any(step.name == best for step in situation.known)
        on_topic = [call for call in self.plan["waiting"] if intent.is_about(self._spec(call), situation)]
        if waiting := self._waiting_writes() or ([] if has_results else on_topic):
            verdict.text, verdict.stop = wording.ask_for(waiting[0], situation), "asked"
        elif any(step.writes for step in self.steps) or (self.steps and not situation.found):
            verdict.text, verdict.stop = wording.outcome(situation), "answered"
        elif self.progress["requests_left"] <= 0:
            verdict.text, verdict.stop = wording.outcome(situation), "budget"
        elif self.refusals and not self.steps:
            verdict.text, verdict.stop = " ".join([wording.outcome(situation), *self.refusals]), "gave_up"
        else:
            verdict.ask = Ask(mode="report", tools=[]) if has_results else intent.chat(situation)

"""A request as the ladder sees it: the tools that it calls for, and its words that nothing explains yet."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from surecall.calls import ToolSpec
from surecall.checks import account, fit
from surecall.checks.evidence import Evidence, Step
from surecall.checks.figures.facts import facts_of
from surecall.recovery.choice import NO_TOOL, Closeness, as_instructed, odds_of
from surecall.text import acts
from surecall.text.clauses import clauses_of
from surecall.text.common import common_stems
from surecall.text.figures import CALENDAR
from surecall.text.names import names_in
from surecall.text.records import records_in
from surecall.text.requests import likeliest_act, odds_of_request
from surecall.text.units import dimension_of, unit_named
from surecall.text.words import fold, is_a_question, sentences, stems, words_of

MOST_OFFERED, MOST_CLAUSES, MOST_WORDS, LONGEST_NAME = 3, 6, 60, 4
LONG_RESULT = 1200  # characters
CLOSE = 2  # a tool is offered too if the best is at most this many times as likely


@dataclass(frozen=True)
class Conversion:
    figure: str
    unit: str
    wanted: str

    def __str__(self) -> str:
        return f"convert {self.figure} {self.unit} to {self.wanted}"


@dataclass(frozen=True)
class Situation:
    evidence: Evidence
    tools: Sequence[ToolSpec]
    closeness: Closeness
    has_encoder: bool

    @cached_property
    def action(self) -> str:
        """An order without the words of the listed thing that it names: what is left says what to do."""
        records = fit.named_records(self.evidence)
        if not (records and self.is_an_order):
            return self.evidence.request
        words, kept = self.evidence.request.split(), list[str]()
        named = {word.removesuffix("s") for one in records for _, value in one.fields for word in words_of(str(value))}
        names = {stem for one in records for stem in stems(str(one.fields[0][1]))}
        verbs = {stem for spec in self.tools if spec.writes is not False for stem in fit.own_stems(spec)}
        start = next((at for at, word in enumerate(words) if names.intersection(stems(word))), 0)
        for at, word in reversed([*enumerate(words)]):
            own = {part.removesuffix("s") for part in words_of(word)}
            may_be_the_verb = at < start and not verbs.isdisjoint(stems(word))  # "lock the door", which is a lock
            if own and own <= named and not may_be_the_verb:
                named -= own  # only once, as in "lock the lock"
            else:
                kept.insert(0, word)
        return " ".join(kept) or self.evidence.request

    @cached_property
    def odds(self) -> dict[str, float]:
        """For the request alone or, if it names no tool, as a follow-up to the one before."""
        if not self.is_a_follow_up:
            return self._odds_alone
        return {name: float(name == self._followed_read) for name in self._odds_alone}

    @cached_property
    def _followed_read(self) -> str | None:
        alone = self._odds_alone
        reads = [step.name for step in self.remembered if step.name in alone]
        if not reads:
            return None
        asked = {stem for stem in fit.asked_stems(self.evidence) if len(stem) >= fit.SHORTEST_WORD}
        names_a_tool = any(asked & fit.own_stems(spec) for spec in self.tools)
        is_plain = alone[likeliest(alone)] > 1 / 2 and likeliest(alone) != NO_TOOL
        if names_a_tool or (is_plain and _has_a_topic(self.evidence.question)):
            return None
        return reads[-1]

    @cached_property
    def _odds_alone(self) -> dict[str, float]:
        return self._odds(self.action)

    @property
    def is_a_follow_up(self) -> bool:
        return self._followed_read is not None

    @property
    def may_change_the_subject(self) -> bool:
        """A message that needs no tool by itself, and is only guessed to follow the last read up."""
        return self.is_a_follow_up and self._odds_alone[NO_TOOL] > 1 / 2

    @cached_property
    def is_an_order(self) -> bool:
        """Also if only its first part is ("book it and tell me"), or a sentence starts as a write does."""
        act = self.evidence.act
        if act in ("order", "hold"):
            return act == "order"
        if is_a_question(self.clauses[0] if self.clauses else ""):
            return False
        starts = [stems(text)[:1] for spec in self.tools if spec.writes for text in (spec.name, spec.description)]
        firsts = [
            stems(text)[:1] for text in sentences(self.evidence.request)[:MOST_CLAUSES] if not is_a_question(text)
        ]
        if any(first in starts and first and len(first[0]) > 2 for first in firsts):
            return True
        if act != "question" or len(self.clauses) < 2:
            return False
        read = acts.request_act if is_a_question(self.evidence.request) else likeliest_act
        return read(self.clauses[0]) == "order"

    @cached_property
    def has_a_condition(self) -> bool:
        """A condition is not weighed, so its write is put to the user. Their yes then settles it."""
        evidence = self.evidence
        languages = evidence.wording.languages_with_a_condition(evidence.request)
        return bool(languages) and account.language(evidence) in languages

    @cached_property
    def reads(self) -> list[ToolSpec]:
        """The likeliest first."""
        return sorted((spec for spec in self.tools if spec.writes is False), key=lambda spec: -self.odds[spec.name])

    @cached_property
    def offered(self) -> list[ToolSpec]:
        """The tools for the first call; none when the request needs none."""
        records = fit.named_records(self.evidence)
        allowed = [spec for spec in self.tools if self.is_an_order or not spec.writes]
        if records and self.is_an_order:
            allowed = [spec for spec in allowed if spec.writes and fit.selects_from(spec, records)] or allowed
            allowed = [spec for spec in allowed if not fit.is_for_other_things(spec, self.evidence)] or allowed
        ranked = sorted(allowed, key=lambda spec: -self.odds[spec.name])
        is_about_a_record = bool(records) and (self.is_an_order or self.evidence.act == "question")
        if not ranked or (self.evidence.act == "hold" and not self.goals and not self.remembered):
            return []
        if not is_about_a_record and self.odds[NO_TOOL] > sum(self.odds[spec.name] for spec in ranked[:MOST_OFFERED]):
            if self.goals:
                return [self.evidence.tools[next(iter(self.goals))]]
            setters = [spec for spec in ranked if spec.writes and fit.names_an_option_of(spec, self.evidence)]
            if setters and self.evidence.previous:  # a follow-up may name nothing but the new state
                return setters[:1]
            # What a search holds cannot be told from its description, and trying it costs little.
            return [spec for spec in self.reads if _is_an_open_search(spec) and self.evidence.act == "question"][:1]
        # Where the signs are clear the model has no choice, as between a write and its opposite.
        best = ranked[0]
        close = [spec for spec in ranked if self.odds[spec.name] * CLOSE >= self.odds[best.name]]
        close = [spec for spec in close if bool(spec.writes) == bool(best.writes)]
        if len(self.goals) > 1:
            return [best if best.writes else self.evidence.tools[next(iter(self.goals))]]
        if best.writes is False and not best.schema["properties"]:  # trying it takes no request
            return [best]
        return close[:MOST_OFFERED]

    @cached_property
    def search_on_offer(self) -> ToolSpec | None:
        """For a single question, the search that the model could have picked as well as another read."""
        if self.evidence.is_surely_an_order or not is_a_question(self.evidence.question) or len(self.goals) > 1:
            return None
        return next((spec for spec in self.offered if spec.writes is False and _is_an_open_search(spec)), None)

    @cached_property
    def reasons(self) -> list[str]:
        """The sentences that only say why, and need no call."""
        whole = [clause for clause in self.clauses[:-1] if clause.endswith((".", "!"))]
        return [clause for clause in whole if likeliest_act(clause) == "chat"]

    @cached_property
    def clauses(self) -> list[str]:
        return clauses_of(self.evidence.request, self.evidence.wording.conjunctions)[:MOST_CLAUSES]

    @cached_property
    def goals(self) -> dict[str, list[str]]:
        """For each tool that a part of the request is plainly for, those parts."""
        goals: dict[str, list[str]] = {}
        for clause in self.clauses if len(self.clauses) > 1 else ():
            odds = self._odds(clause)
            best = likeliest(odds)
            if (
                best == NO_TOOL
                or odds[best] <= sum(odds.values()) / 2
                or len(clause.split()) < 2
                or not _has_a_topic(clause)
            ):
                continue
            if self.evidence.tools[best].writes is None and not self._has_a_name_of_its_own(best, clause):
                continue
            if not self.evidence.tools[best].writes or (self.is_an_order and likeliest_act(clause) == "order"):
                goals.setdefault(best, []).append(clause)
        return goals

    @cached_property
    def found(self) -> list[Step]:
        """This turn's calls that gave something."""
        return [step for step in self.evidence.steps if not step.failed and not is_empty(step)]

    def _has_a_name_of_its_own(self, name: str, clause: str) -> bool:
        """A tool that may write is called for a part of the request only if that part has a word of its name."""
        first = max(self.tools, key=lambda spec: self.odds[spec.name])
        own = fit.name_stems(self.evidence.tools[name]) - (fit.own_stems(first) if first.name != name else set())
        return not own.isdisjoint(stems(clause))

    @cached_property
    def remembered(self) -> list[Step]:
        """What the turn before found, for a message that follows it up."""
        previous = self.evidence.previous
        if previous is None or self.evidence.act not in ("question", "hold", "chat") or not self._follows_up(previous):
            return []
        return [step for step in previous.steps if not step.failed and not step.may_write]

    def odds_of_the_rest(self) -> dict[str, float]:
        """For the words of the request that no call so far, nor its tool or result, explains. Empty if none is left."""
        spare = set(fit.asked_stems(self.evidence))
        for step in self.found:
            fields = [record.fields for record in records_in(step.result)[:MOST_WORDS]]
            spare &= self.spare_words(self.evidence.tools[step.name], [step.args, fields])
        words = [word for word in self.evidence.request.split() if {*stems(word)} <= spare | common_stems()]
        return self._odds(" ".join(words)) if spare else {}

    @cached_property
    def conversion(self) -> Conversion | None:
        """If the request names a unit, and the one such figure found is in another."""
        words = self.evidence.request.split()[:MOST_WORDS]
        bare = [word.strip(".,;:?!") for before, word in pairwise(words) if not any(map(str.isdigit, before))]
        wanted = {unit for word in bare if len(word) > 2 and (unit := unit_named(word))}
        short = [step for step in self.found if wanted and len(step.result) < LONG_RESULT]
        # A field that is named only by a unit, as `year` or `day`, holds a date and not a length.
        figures = [fact.figure for fact in facts_of(short) if fact.figure.unit not in (fact.field, *CALENDAR)]
        for unit in wanted:
            alike = {(one.values[0], one.unit) for one in figures if dimension_of(one.unit) == dimension_of(unit)}
            if len(alike) == 1 and (only := alike.pop())[1] not in wanted:
                return Conversion(f"{only[0]:.15g}", str(only[1]), unit)
        return None

    @cached_property
    def odds_of_the_conversion(self) -> dict[str, float]:
        return self._odds(str(self.conversion)) if self.conversion else {}

    def is_for_the_conversion(self, spec: ToolSpec) -> bool:
        odds = self.odds_of_the_conversion
        return spec.writes is False and bool(odds) and likeliest(odds) == spec.name

    def spare_words(self, spec: ToolSpec, values: Iterable[object] = ()) -> set[str]:
        """The words of the request that neither the tool's own nor these values explain."""
        explained = {*stems(f"{spec.name} {spec.description} {list(spec.schema['properties'])} {list(values)}")}
        return {
            stem
            for stem in fit.asked_stems(self.evidence) - explained - common_stems()
            if len(stem) > 2 and stem.isalpha()
        }

    def spans(self, spec: ToolSpec, values: Sequence[object]) -> list[str]:
        """What is to be looked up: the request's unused names, or else the runs of its words that nothing explains."""
        request, used = self.evidence.request, fold(str(list(values)))
        spare, runs = self.spare_words(spec, values), list[list[str]]([[]])
        if names := [name for name in names_in(request) if fold(name) not in used]:
            # The word that opens a sentence may be a verb or a first name. If no tool has it, the model is to say.
            pairs = [sentence.split()[:2] for sentence in sentences(request) if acts.request_act(sentence) != "order"]
            longer = [" ".join(pair) for pair in pairs if pair[1:] and pair[1] in names and {*stems(pair[0])} <= spare]
            return [*longer, *names]
        for word in request.split()[self.is_an_order and request[:1].isupper() : MOST_WORDS]:
            bare = re.sub(r"^(?:\W+|\w['’])|(?:['’]s)?\W*$", "", word)
            if spare.intersection(stems(bare)) or (any(map(str.isdigit, bare)) and not bare.isdigit()):
                runs[-1].append(bare)
            else:
                runs.append([])
            if not word[-1].isalnum():
                runs.append([])
        found = [run[start:end] for run in runs for start in range(len(run)) for end in range(start + 1, len(run) + 1)]
        telling = [words for words in found if _can_end_a_name(words[-1]) and _can_end_a_name(words[0])]
        return list(dict.fromkeys(" ".join(words) for words in telling if len(words) <= LONGEST_NAME))

    def _odds(self, text: str) -> dict[str, float]:
        act = odds_of_request(self.evidence.request if text == self.action else text)
        if act["compose"] == max(act.values()) and self.evidence.act == "order":
            act = act | {"order": act["order"] + act["compose"], "compose": 0.0}
        tools = [as_instructed(spec, self.evidence.instructions) for spec in self.tools]
        return odds_of(text, tools, self.closeness, self.has_encoder, act)

    def _follows_up(self, previous: Evidence) -> bool:
        """A short question, or a remark that names something in the last results."""
        records = [record for step in previous.steps if not step.failed for record in records_in(step.result)]
        if self.evidence.act == "question" or is_a_question(self.evidence.question):
            return len(self.evidence.question) < len(previous.question) or not names_in(self.evidence.question)
        return bool(fit.closest_records(records, self.evidence.question))


def is_empty(step: Step) -> bool:
    """A read that found nothing: no text, or data with no value but a verdict."""
    text = step.result.strip()
    if step.writes or text[:1] not in "[{" or len(text) > 200:
        return not step.writes and text in ("", "null", "(no output)")
    return not any(not isinstance(value, bool | None) for record in records_in(text) for _, value in record.fields)


def _has_a_topic(text: str) -> bool:
    """Whether a text has more than values and grammar, which "and in Lyon?" has not."""
    words = set(stems(text)) - set(stems(" ".join(names_in(text)))) - common_stems()
    return any(word.isalpha() for word in words)


def _is_an_open_search(spec: ToolSpec) -> bool:
    return spec.schema.get("required") in (["query"], ["question"])


def _can_end_a_name(word: str) -> bool:
    return len(word) > 2 or not word.islower()


def likeliest(odds: dict[str, float]) -> str:
    return max(odds, key=odds.__getitem__)

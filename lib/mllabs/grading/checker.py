"""Checking a student's program: a verdict for each function, a counterexample and a cause."""

import re
import tempfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing
from importlib import import_module
from pathlib import Path
from textwrap import indent
from typing import Any, NamedTuple

import numpy as np

from mllabs.grading.causes import agreed_causes, explanations
from mllabs.grading.checks.base import Check, FunctionCheck, Way
from mllabs.grading.finding import building_order, find_checks
from mllabs.grading.programs.faults import Fault, Unwritten
from mllabs.grading.programs.functions import Functions
from mllabs.grading.programs.script import Script
from mllabs.grading.programs.workspace import Workspace
from mllabs.grading.shrinking import Shrinker
from mllabs.grading.trials import Fit, Trial, attempt_all, fits
from mllabs.grading.verdicts import OPTIONAL, Verdict
from mllabs.support.errors import UsageError, quoted

SCRIPT_LABS = "NB", "LR"
NAMED_BY_STUDENTS = "knn", "news"
SHOWN_LINES, SHOWN_CHARACTERS = 40, 700


class Request(NamedTuple):
    lab: str  # as LABS spells it
    path: Path
    python: str
    seed: int = 0
    command: list[str] | None = None
    function: str | None = None
    explains: bool = True  # without it, a failure is neither shrunk nor diagnosed
    user: str | None = None  # to run the program as
    stamps: Mapping[Path, tuple[int, ...]] = {}  # of its files, greater for a later one


class Report(NamedTuple):
    verdicts: list[Verdict]
    kept: dict[Path, str]  # the files that rerun the counterexamples
    notes: list[str]  # about which of several files was checked


def check_options(lab: str, command: list[str] | None, function: str | None) -> None:
    if command and lab not in SCRIPT_LABS:
        raise UsageError(f"--command is for {' and '.join(SCRIPT_LABS)}, which are scripts")
    if function and lab not in NAMED_BY_STUDENTS:
        labs = " and ".join(NAMED_BY_STUDENTS)
        raise UsageError(f"--function is for {labs}, whose handout names no function")
    if function and not function.isidentifier():
        raise UsageError(f"{quoted(function)} is not a name that a function can have")


def check_program(request: Request) -> Report:
    check_options(request.lab, request.command, request.function)
    # The name is hidden, so that it is never copied along with a program beside it.
    scratch = tempfile.TemporaryDirectory(prefix=".mllabs-", ignore_cleanup_errors=True)
    with scratch, np.errstate(all="ignore"):
        place = Path(scratch.name)
        workspace = Workspace(request.path, place, request.python, request.user, request.stamps)
        checker = Checker(request)
        if request.lab in SCRIPT_LABS:
            (kind,) = import_module(f"mllabs.grading.checks.{request.lab.lower()}").CHECKS
            script = kind(Script(workspace, request.lab, request.command), checker.settled)
            return Report([checker.verdict(script)], checker.kept, workspace.notes)
        with closing(Functions(workspace)) as program:
            return Report(list(checker.each_function(program)), checker.kept, workspace.notes)


class Checker:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.settled: dict[str, Way] = {}
        self.kept: dict[Path, str] = {}

    def each_function(self, program: Functions) -> Iterator[Verdict]:
        found, problems = find_checks(
            self.request.lab, program, self.settled, self.request.function
        )
        wrong: list[FunctionCheck] = []
        for check in building_order(found, program):
            if problem := problems.get(check.name):
                verdict = _without_input(check, problem)
            else:
                verdict = self.verdict(check, [w for w in wrong if w.name in check.definition.uses])
            if check.name not in self.settled:
                wrong.append(check)
            yield verdict

    def verdict(
        self, check: Check[Any], wrong_helpers: list[FunctionCheck] | None = None
    ) -> Verdict:
        """A function that calls a wrong one gets a right one in its place, so that one bug is
        blamed once."""
        rng = np.random.default_rng([self.request.seed, zlib.crc32(type(check).__name__.encode())])
        cases, remark = list(check.cases(rng)), ""
        stand_ins = {h.name: h.stand_in for h in wrong_helpers or [] if hasattr(h, "stand_in")}
        try:
            if stand_ins:
                check.program.stand_ins = stand_ins
                remark = "".join(f" A right {name} stood in for yours." for name in stand_ins)
            found = fits(check, cases)
            if not found[0].failed:
                self.settled[check.name] = found[0].way
                return Verdict(check.name, True, f"Right on {len(cases)} inputs.{remark}")
            return self._failure(check, found, rng, remark)
        except Unwritten as problem:
            return _without_input(check, problem)
        finally:
            if stand_ins:
                check.program.stand_ins = {}

    def _failure(self, check: Check[Any], found: list[Fit], rng: Any, remark: str) -> Verdict:
        fit = found[0]
        summary = f"Wrong on {len(fit.failed)} of {len(fit.trials)} inputs.{remark}"
        if crash := re.search(
            r"(?m)^\s*([\w.]+(?:Error|Exception))\b", str(fit.failed[0].fault or "")
        ):
            summary += f" It crashes with {crash[1][:60]}."
        if not self.request.explains:
            return Verdict(check.name, False, summary)
        rivals = explanations(check, found, lambda way: attempt_all(check, check.cases(rng), way))
        fit = rivals[0].fit if rivals else fit
        # A wrong answer can be worked by hand, so it is preferred to a crash that it may cause.
        first = min(fit.failed, key=lambda trial: bool(rivals and trial.fault))
        trial = Shrinker(check, fit.way, first).smallest(rng)
        causes = agreed_causes([rival for rival in rivals if rival.survives(check, [trial])])
        self.kept |= check.program.kept(check.name, trial.record)
        return Verdict(
            check.name, False, f"{summary} {_counterexample(check, fit.way, trial)}", causes
        )


def _without_input(check: Check[Any], problem: Fault) -> Verdict:
    if check.optional and isinstance(problem, Unwritten):
        return Verdict(check.name, True, f"{problem} {OPTIONAL}")
    return Verdict(check.name, False, str(problem))


def _counterexample(check: Check[Any], way: Way, trial: Trial) -> str:
    outcome = str(trial.fault or f"It gave {check.gave(trial.case, way, trial.given)}")
    right, _, working = check.worked(trial.case, way, trial.given).partition("\n")
    parts = [indent(check.program.transcript(trial.record), "  "), outcome]
    parts.append(f"The right answer is {right}\n{indent(working, '  ')}")
    size = check.size(trial.case)
    heading = f"The smallest has {size} {check.unit}{'s' * (size > 1)}:"
    return "\n".join([heading, *map(_abridged, parts)])


def _abridged(text: str) -> str:
    lines = [s[:SHOWN_CHARACTERS] + " ..." * (len(s) > SHOWN_CHARACTERS) for s in text.splitlines()]
    if len(lines) > SHOWN_LINES:
        lines[SHOWN_LINES - 10 : -9] = ["  ... (--keep saves it all)"]
    return "\n".join(lines)

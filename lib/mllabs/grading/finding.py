"""Finding a lab's functions among a student's files."""

from importlib import import_module
from pathlib import Path
from typing import Any

from mllabs.grading.checks import descent, sms, sms_functions
from mllabs.grading.checks.base import FunctionCheck, Way
from mllabs.grading.programs.faults import Fault, Unwritten
from mllabs.grading.programs.functions import Functions
from mllabs.grading.programs.workspace import Workspace
from mllabs.support.errors import UsageError, quoted

Outlines = dict[Path, dict[str, Any]]


def find_checks(
    lab: str, program: Functions, settled: dict[str, Way], function: str | None
) -> tuple[list[FunctionCheck], dict[str, Fault]]:
    """The lab's checks, with their functions loaded, and why any could not be."""
    module: Any = import_module(f"mllabs.grading.checks.{lab}")
    usual = getattr(sms_functions if lab == "sms" else module, "FILES", (f"{lab}.py",))
    outlines = program.outlines(usual if lab == "descent" else ())
    kinds = list(module.CHECKS)
    names = {name for outline in outlines.values() for name in outline}
    if (
        lab == "sms"
        and sms.CHECKS[0].name not in names
        and names & {c.name for c in sms_functions.CHECKS}
    ):
        kinds = list(sms_functions.CHECKS)
    has_diff = any(file.name == descent.DIFF_FILE for file in outlines)
    if lab == "descent" and (has_diff or any(name.startswith("df_") for name in names)):
        kinds += descent.DIFF_CHECKS
    checks: list[FunctionCheck] = [kind(program, settled) for kind in kinds]
    if lab in ("knn", "news"):
        checks[0].name = function or _only_classifier(checks[0].name, outlines)
    problems = {}
    for check in checks:
        is_diff = isinstance(check, descent.Formula)
        check.optional |= is_diff and not has_diff
        try:
            homes = (descent.DIFF_FILE,) if is_diff else usual
            program.load(_home(check.name, program.workspace, outlines, homes), check.name)
        except Fault as fault:
            problems[check.name] = fault
            if program.unreadable and check.name not in names:
                problems[check.name] = Unwritten(" ".join([str(fault), *program.unreadable[:3]]))
    return checks, problems


def _home(name: str, workspace: Workspace, outlines: Outlines, usual: tuple[str, ...]) -> Path:
    """A file that defines it comes before one that imports it, and the handout's name first."""

    def rank(file: Path) -> tuple[bool, bool]:
        return file.name not in usual, outlines[file][name].get("stub", False)

    if not (files := [file for file in outlines if name in outlines[file]]):
        raise Unwritten(f"Not written yet: no file defines {name}.")
    defining = [file for file in files if outlines[file][name]["defined"]]
    if outlines[home := workspace.choose(defining or files, name, rank)][name].get("stub"):
        raise Unwritten(f"Not written yet: it is empty in {quoted(home.as_posix(), 80)}.")
    return home


def _only_classifier(usual: str, outlines: Outlines) -> str:
    """The one function of three arguments that no other such function calls."""
    entries = [entry for outline in outlines.values() for entry in outline.items()]
    able = {
        name: entry for name, entry in entries if entry["defined"] and entry.get("required", 3) == 3
    }
    able = {name: entry for name, entry in able.items() if not entry.get("class")}
    if usual in able:
        return usual
    outermost = [n for n in able if not any(n in other.get("uses", []) for other in able.values())]
    if len(outermost) > 1:
        listed = quoted(", ".join(sorted(outermost)), 120)
        raise UsageError(
            f"several functions could be the classifier: {listed}. Name it with --function"
        )
    return outermost[0] if outermost else usual


def building_order(checks: list[FunctionCheck], program: Functions) -> list[FunctionCheck]:
    """The lab's order, except that a function comes after those that it calls."""
    waiting, ordered = list(checks), []

    def is_ready(check: FunctionCheck) -> bool:
        uses = program.loaded[check.name].uses if check.name in program.loaded else []
        return not any(other.name in uses for other in waiting)

    while waiting:
        ordered.append(next(filter(is_ready, waiting), waiting[0]))
        waiting.remove(ordered[-1])
    return ordered

"""An assignment's parts, from a key folder or from a TOML file."""

import math
import shlex
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from mllabs.grading.answers import Name, answer_files, parse_answer, read_content, same_file_names
from mllabs.grading.diagnosis import Diagnoser
from mllabs.grading.parts import LAB_FOLDERS, CheckPart, FilePart, Part
from mllabs.labs.driver import lab_name
from mllabs.parsers.text import read_text
from mllabs.support.errors import UsageError, quoted

VISIBILITIES = "visible", "after_due_date", "after_published", "hidden"
Rule = tuple[Callable[[Any], object], str]  # whether a value will do, and what it must be


def _up_to(most: float, described: str) -> Rule:
    return (lambda v: type(v) in (int, float) and 0 <= v <= most and v < math.inf), described


TEXT: Rule = (lambda v: isinstance(v, str) and v.strip() and v.isprintable()), "text in quotes"
SWITCH: Rule = (lambda v: isinstance(v, bool)), "true or false"
AMOUNT = _up_to(math.inf, "a number of 0 or more")
TOP: dict[str, Rule] = {
    "part": ((lambda v: type(v) is list and all(type(p) is dict for p in v)), "[[part]] tables"),
    "input": TEXT,
    "seed": ((lambda v: type(v) is int and v >= 0), "a whole number of 0 or more"),
    "packages": ((lambda v: type(v) is list and all(map(TEXT[0], v))), "a list of names in quotes"),
}
ANY_PART: dict[str, Rule] = {
    "name": TEXT,
    "points": AMOUNT,
    "visibility": (VISIBILITIES.__contains__, f"one of {', '.join(VISIBILITIES)}"),
    "partial": ((lambda v: isinstance(v, bool | str)), 'true, false, "checks", "runs" or "rows"'),
}
FILE_PART = ANY_PART | {"lab": TEXT, "key": TEXT, "file": TEXT, "reveal": SWITCH}
FILE_PART |= {"tolerance": AMOUNT, "agreement": _up_to(1, "a number from 0 to 1")}
CHECK_PART = ANY_PART | {"check": TEXT, "function": TEXT, "command": TEXT}


class Defaults(NamedTuple):
    """From the command line. A part's own setting comes first."""

    tolerance: float = 1e-6
    agreement: float = 1
    reveal: bool = False


class Assignment(NamedTuple):
    parts: list[Part]
    remarks: list[str]  # what the grader should know about the key
    settings: dict[str, Any]  # the TOML file's, if there is one

    @property
    def files(self) -> list[FilePart]:
        return [part for part in self.parts if isinstance(part, FilePart)]

    @property
    def file_names(self) -> set[str]:
        return {part.file.name for part in self.files}

    @property
    def checks(self) -> list[CheckPart]:
        return [part for part in self.parts if isinstance(part, CheckPart)]

    def diagnose_by(self, lab: Diagnoser, alone: bool) -> None:
        """Use this lab for the file that it writes. A key that is one file `alone` has any name."""
        names = same_file_names(lab.file, [part.file for part in self.files])
        parts = [
            p for p in self.files if p.file in names or (alone and p.file.suffix == lab.file.suffix)
        ]
        self.remarks.extend(remark for part in parts for remark in part.diagnose_by(lab))
        if not parts:
            call = quoted(lab.call, 80)
            self.remarks.append(f"the lab {call} writes {lab.file}, which the key does not have")


def from_key(key: Path, defaults: Defaults) -> Assignment:
    """A point for each file."""
    paths = (
        {name: key / name for name in answer_files(key)} if key.is_dir() else {Name(key.name): key}
    )
    if not paths:
        raise UsageError(f"the key {key} holds no .labels or .json file")
    parts: list[Part] = [
        FilePart(name=str(name), file=name, **_key_file(path), **defaults._asdict())
        for name, path in paths.items()
    ]
    return Assignment(parts, [], {})


def _key_file(path: Path) -> dict[str, Any]:
    return {"key": parse_answer(read_content(path), path), "home": path.resolve().parent.name}


def read_settings(path: Path) -> dict[str, Any]:
    try:
        settings: dict[str, Any] = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}") from None
    _check_settings(settings, TOP, str(path))
    if not settings.get("part"):
        raise UsageError(f"{path} has no [[part]]")
    for number, part in enumerate(settings["part"], 1):
        if not part.keys() & {"lab", "key", "check"}:
            raise UsageError(f"{path}, part {number}: give it a lab, a key or a check")
        _check_settings(
            part, CHECK_PART if "check" in part else FILE_PART, f"{path}, part {number}"
        )
    return settings


def _check_settings(given: dict[str, Any], rules: dict[str, Rule], place: str) -> None:
    for name, value in given.items():
        if name not in rules:
            known = ", ".join(rules)
            raise UsageError(f"{place}: {quoted(name)} is not a setting here; there are {known}")
        if not rules[name][0](value):
            raise UsageError(f"{place}: {name} must be {rules[name][1]}, not {quoted(value)}")


def from_settings(
    path: Path, settings: dict[str, Any], defaults: Defaults, run_lab: Callable[[str], Diagnoser]
) -> Assignment:
    assignment = Assignment([], [], settings)
    for number, entry in enumerate(settings["part"], 1):
        try:
            own = {name: entry[name] for name in ANY_PART if name in entry}
            own["partial"] = bool(entry.get("partial"))
            if "check" in entry:
                part: Part = _check_part(entry, own)
            else:
                own |= {name: entry.get(name, usual) for name, usual in defaults._asdict().items()}
                lab = run_lab(entry["lab"]) if "lab" in entry else None
                part = _file_part(entry, own, path.parent, lab)
                assignment.remarks.extend(part.diagnose_by(lab) if lab else [])
            if isinstance(entry.get("partial"), str) and entry["partial"] != _unit(part):
                raise UsageError(f'its partial credit goes by "{_unit(part)}"')
            if any(other.name == part.name for other in assignment.parts):
                raise UsageError(f"an earlier part is also {quoted(part.name)}; give it a name")
        except ValueError as error:
            raise UsageError(f"{path}, part {number}: {error}") from None
        assignment.parts.append(part)
    return assignment


def _check_part(entry: dict[str, Any], own: dict[str, Any]) -> CheckPart:
    from mllabs.grading.checker import check_options

    lab, command = lab_name(entry["check"]), shlex.split(entry.get("command", ""))
    check_options(lab, command, function := entry.get("function"))
    own.setdefault("name", f"check {lab}")
    return CheckPart(**own, lab=lab, function=function, command=command)


def _file_part(
    entry: dict[str, Any], own: dict[str, Any], folder: Path, lab: Diagnoser | None
) -> FilePart:
    if lab and "key" not in entry:
        file, key = lab.file, {"key": lab.answer, "home": lab.file.parent.name}
    else:
        path = folder / entry["key"]
        key, file = _key_file(path), lab.file if lab else Name(path.name)
        file = Name(key["home"], file.name) if key["home"] in LAB_FOLDERS else file
    if (wanted := Name(entry.get("file", file))).suffix.lower() != file.suffix.lower():
        raise UsageError(f"the file must end in {file.suffix}, as its key does")
    own.setdefault("name", str(wanted))
    return FilePart(**own, **key, file=wanted)


def _unit(part: Part) -> str:
    if isinstance(part, FilePart):
        return "runs" if part.file.suffix.lower() == ".json" else "rows"
    return "checks"

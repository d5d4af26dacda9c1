"""A course site's export of a class, as students with their files."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from mllabs.grading.answers import Name
from mllabs.grading.archives import DAMAGE, Entry, is_clutter, latest_versions
from mllabs.support import limits
from mllabs.support.errors import UsageError, quoted

METADATA = Name("submission_metadata.yml")
_UPLOAD = r"(?:(?P<upload>\d+)_(?P<file>.+)|(?:text|link)\.html)"
CANVAS = [
    rf"(?:LATE_)?(?P<name>anon)_(?:LATE_)?(?P<id>[A-Za-z0-9]+)_(?:LATE_)?{_UPLOAD}",
    rf"(?P<name>.*?)_(?:LATE_)?(?P<id>\d+)_{_UPLOAD}",
]
MOODLE = r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)"


@dataclass
class Student:
    name: str
    id: str
    entries: list[Entry] = field(default_factory=list)
    late: bool = False
    email: str = ""
    notes: list[str] = field(default_factory=list)
    in_place: Path | None = None  # a file or folder that is graded where it is


def students_of(
    export: Path, entries: list[Entry], known: set[str]
) -> tuple[list[Student], list[str]]:
    """The class, and remarks about the export. `known` has file names that are not versions."""
    title, entries = Path(os.path.abspath(export)).name, _visible(entries)
    while _is_wrapper(entries):
        title, entries = entries[0].name.parts[0], _visible(map(_lowered, entries))
    groups: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        groups[entry.name.parts[0]].append(entry)
    remarks: list[str] = []
    if str(METADATA) in groups:
        students = _gradescope(groups)
    elif is_export(groups) and (students := _moodle(groups) or _canvas(groups)):
        for student in students:
            student.entries = latest_versions(student.entries, known, student.notes, renames=True)
    else:
        students = _folders(groups, title, remarks)
    if not students:
        raise UsageError(f"{export} holds no submission that is laid out as a course site's are")
    strays = quoted(", ".join(sorted(groups)), 200)
    return students, remarks + [f"these belong to no student, and are left out: {strays}"] * bool(
        groups
    )


def _visible(entries: Iterable[Entry]) -> list[Entry]:
    """A student's name may start with a dot."""
    tops = ((entry, [*entry.name.parts, "."][0]) for entry in entries)
    return [
        e
        for e, top in tops
        if not is_clutter(top) or (top[:2] != "._" and re.fullmatch(MOODLE, top))
    ]


def _lowered(entry: Entry) -> Entry:
    return entry._replace(name=Name(*entry.name.parts[1:] or entry.name.parts))


def _is_wrapper(entries: list[Entry]) -> bool:
    """Whether all is in one folder, which is the class's and not a single student's."""
    if len({e.name.parts[0] for e in entries}) != 1 or len(entries[0].name.parts) < 2:
        return False
    top, inside = entries[0].name.parts[0], _visible(map(_lowered, entries))
    below, folders = ({e.name.parts[0] for e in inside if len(e.name.parts) > n} for n in (0, 1))
    if re.fullmatch(MOODLE, top) or any(folder.startswith("output") for folder in folders):
        return False
    is_clone = (
        "-" in top and not any("-" in folder for folder in folders) and "submission" not in top
    )
    return is_export(below) or (len(folders) > len(below) / 2 and not is_clone)


def is_export(names: Collection[str]) -> bool:
    """Whether most of these names are those that Canvas, Moodle or Gradescope gives."""
    patterns = [*CANVAS, MOODLE]
    named = sum(any(re.fullmatch(pattern, name) for pattern in patterns) for name in names)
    return str(METADATA) in names or named >= len(names) / 2 > 0


# Each reader takes the groups that it recognises out of `groups`.
def _moodle(groups: dict[str, list[Entry]]) -> list[Student]:
    students: dict[str, Student] = {}
    for match in filter(None, [re.fullmatch(MOODLE, name) for name in groups]):
        student = students.setdefault(match["id"], Student(match["name"], match["id"]))
        for entry in groups.pop(match[0]):
            student.entries.append(entry._replace(name=Name(match["file"], *entry.name.parts[1:])))
    return list(students.values())


def _canvas(groups: dict[str, list[Entry]]) -> list[Student]:
    students: dict[str, Student] = {}
    for name in [name for name, entries in groups.items() if len(entries[0].name.parts) == 1]:
        if match := next(filter(None, (re.fullmatch(pattern, name) for pattern in CANVAS)), None):
            student = students.setdefault(match["id"], Student(match["name"], match["id"]))
            student.late |= "LATE" in name.removesuffix(match["file"] or "").split("_")
            for entry in groups.pop(name):
                if match["file"]:
                    upload = (int(match["upload"]),)
                    student.entries.append(entry._replace(name=Name(match["file"]), stamp=upload))
    return list(students.values())


def _folders(groups: dict[str, list[Entry]], title: str, remarks: list[str]) -> list[Student]:
    """A folder or a zip each. GitHub Classroom names them ASSIGNMENT-LOGIN, and a login may have
    hyphens too, so the export's own name decides where it can."""
    names = [n for n, (first, *_) in groups.items() if first.name != Name(n) or n.endswith(".zip")]
    starts = Counter(name.partition("-")[0] for name in names if "-" in name)
    clones = [
        name for name in names if "-" in name and starts[name.partition("-")[0]] > len(names) / 2
    ]
    shared = os.path.commonprefix(clones)  # noqa: RUF071 (by letters, as is meant)
    prefixes = [shared[: place + 1] for place, letter in enumerate(shared) if letter == "-"]
    titled = [prefix for prefix in prefixes if f"{title.removesuffix('.zip')}-".startswith(prefix)]
    prefix = max(titled or prefixes[: 1 if len(clones) == 1 else None] or [""])
    if len(prefixes) > 1 and not titled:
        remarks.append(
            f"logins are taken to follow {quoted(prefix)}, as the export's name does not say"
        )
    students: dict[str, Student] = {}
    for name in names:
        login = name.removeprefix(prefix).removesuffix(".zip")
        students.setdefault(login, Student(login, login)).entries.extend(
            map(_lowered, groups.pop(name))
        )
    return list(students.values())


def _gradescope(groups: dict[str, list[Entry]]) -> list[Student]:
    """Each member of a group gets the group's files."""
    metadata, students = _read_metadata(groups.pop(str(METADATA))[0]), dict[Any, Student]()
    folders = {name for name in [*metadata, *groups] if re.fullmatch(r"submission_\d+", name)}
    for folder in sorted(folders, key=lambda name: int(name.partition("_")[2])):
        work = Student(folder, folder, list(map(_lowered, groups.pop(folder, []))))
        people = _submitters(metadata.get(folder))
        for person in people or [{}]:
            name, sid, email = (_text(person.get(f":{key}")) for key in ("name", "sid", "email"))
            student = replace(work, name=name or folder, id=sid or email or folder, email=email)
            student.notes = [f"{METADATA} does not say whose this is"] * (not people)
            # An id such as N/A can be shared, so it alone does not make two students one.
            if (identity := (student.id, email.lower() or student.name)) in students:
                student.notes.append(
                    f"of this student's submissions, the later is graded: {folder}"
                )
            students[identity] = student
    return list(students.values())


def _text(value: Any) -> str:
    return value if isinstance(value, str) and value not in ("null", "~") else ""


def _submitters(details: Any) -> list[dict[str, Any]]:
    people = details.get(":submitters") if isinstance(details, dict) else None
    return [each for each in people if isinstance(each, dict)] if isinstance(people, list) else []


def _read_metadata(entry: Entry) -> dict[str, Any]:
    import yaml

    try:
        with entry.open() as file:
            # The base loader builds only text, lists and mappings, so an id keeps its zeros.
            loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
            return dict(yaml.load(file.read(limits.UNPACKED_BYTES), loader))
    except (*DAMAGE, yaml.YAMLError, TypeError) as error:
        raise UsageError(f"{METADATA} cannot be read: {quoted(error, 120)}") from None

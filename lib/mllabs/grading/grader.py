"""Grading submissions against a key. A bad submission fails alone, with its reason."""

import hashlib
import os
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from mllabs.grading.answers import answer_files, parse_answer, read_content, same_file_names
from mllabs.grading.diagnosis import Diagnoser
from mllabs.grading.json_files import compare_json
from mllabs.grading.label_files import LabelFile, compare_labels
from mllabs.grading.verdicts import Verdict
from mllabs.support.errors import FileError, UsageError, printable, quoted
from mllabs.support.progress import progress

Name = PurePosixPath  # of a file within a key or a submission
LAB_FOLDERS = {"outputNB", "outputLR"}


class Submission(NamedTuple):
    name: str
    passed: bool
    files: list[Verdict]


class Grader:
    def __init__(self, expected: Path, tolerance: float, min_agreement: float) -> None:
        self.expected, self.tolerance, self.min_agreement = expected, tolerance, min_agreement
        if expected.is_dir():
            paths = {name: expected / name for name in answer_files(expected)}
        else:
            paths = {Name(expected.name): expected}
        if not paths:
            raise UsageError(f"the key {expected} holds no .labels or .json file")
        self.paths = paths
        self.key = {n: parse_answer(read_content(p), Name(p.as_posix())) for n, p in paths.items()}
        self.diagnosers: dict[Name, list[Diagnoser]] = {name: [] for name in self.key}
        self._verdicts: dict[tuple[Name, bytes], Verdict] = {}

    def diagnose_by(self, diagnoser: Diagnoser) -> list[str]:
        """Use this lab for the key's file that it writes. Returns what the grader should know."""
        names = same_file_names(diagnoser.file, list(self.key))
        if not names and len(self.key) == 1 and not self.expected.is_dir():
            names = [name for name in self.key if name.suffix == diagnoser.file.suffix]
        lab = f"the lab {quoted(diagnoser.call, 80)}"
        if not names:
            return [f"{lab} writes {diagnoser.file}, which the key does not have"]
        remarks = []
        for name in names:
            self.diagnosers[name].append(diagnoser)
            passed, message = self._compare(self.key[name], diagnoser.answer, 1.0)
            if not passed:
                remarks.append(
                    f"{lab}, rerun here, does not reproduce the key's {name}, which may come "
                    f"from other data or another recipe ({message.splitlines()[0]})"
                )
        return remarks

    def grade_all(self, paths: list[Path]) -> list[Submission]:
        names = [os.path.basename(os.path.abspath(path)) for path in paths]
        if len(set(names)) < len(names):
            names = [str(path) for path in paths]
        verdicts = [self._grade(path) for path in progress(paths, "submissions")]
        return [
            Submission(printable(name), all(file.passed for file in files), files)
            for name, files in zip(names, verdicts, strict=True)
        ]

    def _grade(self, path: Path) -> list[Verdict]:
        if os.path.isdir(path):
            present = answer_files(path)
            return [self._find_and_judge(name, path, present) for name in self.key]
        names, cause = list(self.key), "the submission is missing: there is no such file or folder"
        if os.path.lexists(path):
            if len(names) > 1:  # one file is held to its own part of the key
                whole = Name(Path(os.path.abspath(path)).as_posix())
                names = same_file_names(whole, names)
            if len(names) == 1:
                return [self._judge(names[0], path)]
            cause = "the submission is neither a folder nor named as one of the key's files"
        return [Verdict(str(name), False, cause) for name in self.key]

    def _find_and_judge(self, name: Name, folder: Path, present: list[Name]) -> Verdict:
        found = same_file_names(name, present)
        # Two labs write files of one name, so a file in the other's folder is not this answer.
        places = self.paths[name].resolve(), *(lab.file for lab in self.diagnosers[name])
        if home := next((p.parent.name for p in places if p.parent.name in LAB_FOLDERS), None):
            found = [file for file in found if file.parent.name not in LAB_FOLDERS - {home}]
            found = [file for file in found if file.parent.name == home] or found
        found = [file for file in found if len(same_file_names(file, list(self.key))) == 1]
        if len(found) == 1:
            return self._judge(name, folder / found[0], inside=folder)
        alike = quoted(", ".join(str(f) for f in found or present if f.name == name.name), 120)
        if found:
            cause = f"several files could be meant: {alike}. Give each submission's own folder"
        else:
            cause = "the file is missing" + f"; {alike} is in the wrong folder" * (alike != "''")
        return Verdict(str(name), False, cause)

    def _judge(self, name: Name, path: Path, inside: Path | None = None) -> Verdict:
        try:
            content = read_content(path, inside)
            # A class hands in few different files, and each is judged once.
            identity = name, hashlib.sha256(content).digest()
            if identity not in self._verdicts:
                self._verdicts[identity] = self._verdict(name, parse_answer(content, name))
            return self._verdicts[identity]
        except FileError as error:
            return Verdict(str(name), False, printable(error.cause))
        except OSError as error:
            return Verdict(str(name), False, f"it cannot be read ({error.strerror})")

    def _verdict(self, name: Name, answer: Any) -> Verdict:
        passed, message = self._compare(self.key[name], answer, self.min_agreement)
        if passed or not self.diagnosers[name]:
            return Verdict(str(name), passed, message)
        causes = [c for lab in self.diagnosers[name] for c in lab.causes(answer, self.tolerance)]
        if not causes:
            message += "\nNone of the usual mistakes reproduces this file."
        return Verdict(str(name), False, message, tuple(dict.fromkeys(causes)))

    def _compare(self, key: Any, answer: Any, min_agreement: float) -> tuple[bool, str]:
        if isinstance(key, LabelFile):
            return compare_labels(key, answer, min_agreement)[:2]
        return compare_json(key, answer, self.tolerance)[:2]

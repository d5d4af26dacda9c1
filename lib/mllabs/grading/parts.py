"""The parts of an assignment: a file held to a key, or a program that is checked."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from mllabs.grading.answers import Name, parse_answer, read_content
from mllabs.grading.diagnosis import Diagnoser
from mllabs.grading.json_files import compare_json
from mllabs.grading.label_files import LabelFile, compare_labels
from mllabs.grading.verdicts import Comparison, Verdict
from mllabs.support.errors import FileError, UsageError, printable, quoted

LAB_FOLDERS = {"outputNB", "outputLR"}
ALLOWED = "matches, but for choices that the handout leaves open, such as ties"
UNEXPLAINED = "None of the usual mistakes reproduces this file."
SHUFFLED = "Right programs that shuffle differ here, so use `mllabs check LR`."


@dataclass(eq=False, kw_only=True)
class Part:
    name: str
    points: float = 1
    partial: bool = False
    visibility: str = "visible"
    reveal: bool = False  # whether students may see the key's values


class Mark(NamedTuple):
    part: Part
    verdict: Verdict
    share: float = 0  # that is right
    discreet: str | None = None  # in place of the message, where that has the key's values
    answer: Any = None  # as it was read
    checks: tuple[Verdict, ...] = ()

    @property
    def score(self) -> float:
        return self.part.points * (self.verdict.passed or self.part.partial * self.share)

    def for_student(self) -> str:
        message = self.verdict.message if self.part.reveal else self.discreet
        return self.verdict._replace(message=message or self.verdict.message).explained()


def failed(part: Part, cause: str) -> Mark:
    return Mark(part, Verdict(part.name, False, cause))


@dataclass(eq=False, kw_only=True)
class CheckPart(Part):
    lab: str
    function: str | None = None
    command: list[str] | None = None


@dataclass(eq=False, kw_only=True)
class FilePart(Part):
    file: Name
    key: Any
    home: str  # the folder that the key's file is in
    tolerance: float
    agreement: float
    labs: list[Diagnoser] = field(default_factory=list)
    _allowing: list[Diagnoser] = field(default_factory=list)  # those that the key is an answer of
    _marks: dict[bytes, Mark] = field(default_factory=dict)

    def diagnose_by(self, lab: Diagnoser) -> list[str]:
        """Returns what the grader should know."""
        named = f"the lab {quoted(lab.call, 80)}"
        if isinstance(self.key, LabelFile) != isinstance(lab.answer, LabelFile):
            raise UsageError(f"{named} writes {lab.file}, which is not a file like {self.file}")
        self.labs.append(lab)
        self.home = self.home if self.home in LAB_FOLDERS else lab.file.parent.name
        if lab.allows(self.key, self.tolerance):
            self._allowing.append(lab)
            return []
        difference = self._compare(lab.answer, 1).message.splitlines()[0]
        return [
            f"{named}, rerun here, does not reproduce the key's {self.file}, which may come "
            f"from other data or another recipe ({difference})"
        ]

    def mark(self, path: Path, inside: Path | None = None) -> Mark:
        try:
            content = read_content(path, inside)
            # A class hands in few different files, and each is judged once.
            if (identity := hashlib.sha256(content).digest()) not in self._marks:
                self._marks[identity] = self._judged(parse_answer(content, self.file))
            return self._marks[identity]
        except FileError as error:
            return failed(self, printable(error.cause))
        except OSError as error:
            return failed(self, f"it cannot be read ({error.strerror})")

    def _judged(self, answer: Any) -> Mark:
        passed, message, discreet, share = self._compare(answer, self.agreement)
        if not passed and any(lab.allows(answer, self.tolerance) for lab in self._allowing):
            passed, message, discreet = True, ALLOWED, ALLOWED
        labs = [] if passed else self.labs
        causes = tuple(dict.fromkeys(c for lab in labs for c in lab.causes(answer, self.tolerance)))
        remarks = [UNEXPLAINED] * bool(labs and not causes)
        remarks += [SHUFFLED] * any(lab.lab == "LR" and not lab.options.handout for lab in labs)
        verdict = Verdict(self.name, passed, "\n".join([message, *remarks]), causes)
        return Mark(
            self, verdict, share, "\n".join([discreet, *remarks]), answer if self.labs else None
        )

    def _compare(self, answer: Any, agreement: float) -> Comparison:
        if isinstance(self.key, LabelFile):
            return compare_labels(self.key, answer, agreement)
        return compare_json(
            self.key, answer, self.tolerance, 3 if self.file.name == "nb2.json" else 1
        )

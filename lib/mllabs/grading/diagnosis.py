"""Which of a lab's usual mistakes reproduce a wrong file."""

from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from mllabs.grading.answers import parse_answer
from mllabs.grading.candidates import Candidate
from mllabs.grading.json_files import first_difference
from mllabs.grading.label_files import LabelFile
from mllabs.labs.driver import lab_module
from mllabs.labs.lab import Options
from mllabs.support.errors import quoted

RIGHT_HERE = "no mistake: it is what the lab gives here, so check the key"


class Diagnoser:
    """Runs the lab once, and each mistake at most once, however many files it is shown."""

    def __init__(self, call: str, name: str, arguments: list[str], options: Options) -> None:
        self.call, self.name, self.arguments, self.options = call, name.lower(), arguments, options
        path, content = next(iter(lab_module(name).run(arguments, options).files.items()))
        self.file = PurePosixPath(path.as_posix())
        self.answer = parse_answer(content, self.file)

    @cached_property
    def mistakes(self) -> list[Candidate]:
        from mllabs.grading.reruns import RERUNS

        return list(RERUNS[self.name](self.arguments, self.options)) if self.name in RERUNS else []

    def causes(self, answer: Any, tolerance: float) -> list[str]:
        if isinstance(answer, LabelFile):
            right = answer.length == self.answer.length and answer.labels == self.answer.labels
        else:
            right = not first_difference(self.answer, answer, tolerance)
        if right:  # every mistake that happens to change nothing would fit as well
            return [f"{RIGHT_HERE} (lab {quoted(self.call, 80)})"]
        return [mistake.name for mistake in self.mistakes if mistake.reproduces(answer, tolerance)]

"""Whether a lab's handout allows a file, and which of its usual mistakes reproduce one."""

from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from mllabs.grading.answers import parse_answer
from mllabs.grading.candidates import RIGHT, Candidate
from mllabs.grading.json_files import first_difference
from mllabs.grading.label_files import LabelFile
from mllabs.labs.driver import lab_module, lab_name
from mllabs.labs.lab import Options
from mllabs.support.errors import quoted

RIGHT_HERE = "no mistake: it is what the lab gives here, so check the key"
TWO_CLASSES = {"1": "0", "2": "1"}, {"-1": "0", "1": "1"}  # other numbers for the binary task


class Diagnoser:
    """Runs the lab once, and each recipe at most once, however many files it is shown."""

    def __init__(self, call: str, name: str, arguments: list[str], options: Options) -> None:
        self.call, self.lab, self.arguments, self.options = call, lab_name(name), arguments, options
        path, content = next(iter(lab_module(name).run(arguments, options).files.items()))
        self.file = PurePosixPath(path.as_posix())
        self.answer = parse_answer(content, self.file)

    @cached_property
    def _candidates(self) -> list[Candidate]:
        from mllabs.grading.reruns import RERUNS

        return list(RERUNS[self.lab](self.arguments, self.options)) if self.lab in RERUNS else []

    def _readings(self, answer: Any) -> list[Any]:
        if not isinstance(answer, LabelFile):
            return [answer]
        if answer.length > 1000 * self.answer.length:  # not even the training rows' labels
            return []
        labels = self.answer.read(answer.text.split("\n"))
        renumberings = TWO_CLASSES if self.lab == "news" and self.arguments[1:] else ()
        fitting = (each for each in renumberings if set(labels) == set(each))
        return [labels, *([each[label] for label in labels] for each in fitting)]

    def reproducing(self, names: list[str], answer: Any, tolerance: float) -> list[str]:
        """Those of the named recipes that can give this answer."""
        readings = self._readings(answer)
        named = (candidate for candidate in self._candidates if candidate.name in names)
        found = (c.name for c in named if any(c.reproduces(r, tolerance) for r in readings))
        return list(dict.fromkeys(found))

    def allows(self, answer: Any, tolerance: float) -> bool:
        """Whether it is the lab's answer, but for choices that the handout leaves open."""
        if isinstance(answer, LabelFile):
            same = self.answer.labels in self._readings(answer)
        else:
            same = not first_difference(self.answer, answer, tolerance)
        return same or bool(self.reproducing([RIGHT], answer, tolerance))

    def causes(self, answer: Any, tolerance: float) -> list[str]:
        if self.allows(answer, tolerance):  # every mistake that changes nothing would fit as well
            return [f"{RIGHT_HERE} (lab {quoted(self.call, 80)})"]
        if isinstance(answer, LabelFile) and len(set(answer.labels)) == 1:
            return []  # many bugs give a constant
        return self.reproducing([c.name for c in self._candidates], answer, tolerance)

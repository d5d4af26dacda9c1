"""The student-style programs in programs/. A wrong one is an edit to a right one."""

import json
import shutil
from pathlib import Path
from typing import NamedTuple

PROGRAMS = Path(__file__).parent / "programs"


class Program(NamedTuple):
    lab: str
    name: str
    folder: Path
    bug: dict | None = None

    def __str__(self):
        return f"{self.lab}-{self.name}"

    @property
    def is_right(self):
        return not self.bug or "allowed" in self.bug

    @property
    def function(self):
        file = self.folder / "function.txt"
        return file.read_text().strip() if file.exists() else None

    def hand_in(self, place):
        shutil.copytree(self.folder, place)
        for old, new in self.bug["edits"] if self.bug else []:
            file = Path(place, self.bug["file"])
            text = file.read_text(encoding="utf-8")
            assert text.count(old) == 1
            file.write_text(text.replace(old, new), encoding="utf-8")
        return Path(place)


def programs(top=PROGRAMS):
    for lab in sorted(path.parent for path in top.glob("*/wrong.json")):
        for folder in sorted(lab.iterdir()):
            if folder.is_dir() and folder.name != "__pycache__":
                yield Program(lab.name, folder.name, folder)
        for bug in json.loads((lab / "wrong.json").read_bytes()):
            yield Program(lab.name, bug["name"], lab / bug["of"], bug)

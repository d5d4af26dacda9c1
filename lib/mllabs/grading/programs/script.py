"""A student's script, which reads files in input/ and writes labels."""

import os
import re
import shlex
from pathlib import Path
from typing import NamedTuple

from mllabs.grading.answers import parse_answer, read_content
from mllabs.grading.label_files import label_values
from mllabs.grading.programs.faults import Fault, Unwritten
from mllabs.grading.programs.workspace import Workspace, deadline, end, how_it_ended
from mllabs.support import limits
from mllabs.support.errors import FileError, UsageError, quoted

DATASET = "sample"


class Run(NamedTuple):
    files: dict[Path, str]
    arguments: list[str]


class Script:
    def __init__(self, workspace: Workspace, lab: str, command: list[str] | None) -> None:
        self.workspace, self.name = workspace, f"run_{lab}.py"
        self.output = Path(f"output{lab}", f"{DATASET}.labels")
        found = [file for file in workspace.files if file.name.lower() == self.name.lower()]
        script = workspace.chosen or (
            workspace.choose(found, f"the name {self.name}") if found and not command else None
        )
        self.folder = workspace.root / (script.parent if script and not command else "")
        self.command = command or ([workspace.python, script.name] if script else [])
        if script and not command and script.suffix != ".py":
            raise UsageError(f"this lab is a script: give {self.name}, its folder, or --command")
        self.record = Run({}, [])  # the last

    def labels(self, files: dict[Path, str], options: list[str], seconds: float) -> list[str]:
        if not self.command:
            raise Unwritten(f"Not written yet: there is no {self.name}.")
        self.record = Run(files, [DATASET, *options])
        try:
            with self.workspace.as_student():
                for name in [*files, self.output]:
                    (self.folder / name).parent.mkdir(exist_ok=True)
                    (self.folder / name).unlink(missing_ok=True)
                for name, text in files.items():
                    (self.folder / name).write_bytes(text.encode())
        except OSError as error:
            raise Fault(f"Its folder cannot take the input files ({error.strerror}).") from None
        if status := self._run(seconds):
            raise self._crash(status)
        try:
            with self.workspace.as_student():
                content = read_content(self.folder / self.output, inside=self.workspace.root)
            answer = parse_answer(content, self.output)
        except (FileError, OSError) as error:
            cause = error.cause if isinstance(error, FileError) else error.strerror
            said = [f"It left no labels in {self.output.as_posix()}: {cause}.", *self._tail()]
            raise Fault("\n".join(said), "no labels") from None
        return label_values(answer.text.split("\n"))

    def _run(self, seconds: float) -> int:
        try:
            process = self.workspace.start([*self.command, *self.record.arguments], self.folder)
        except OSError as error:
            raise UsageError(f"{quoted(self.command[0])} cannot be run: {error.strerror}") from None
        try:
            with deadline(process, seconds):
                return process.wait()
        finally:
            end(process)

    def _tail(self) -> list[str]:
        lines = self.workspace.last_output().strip().splitlines()[-6:]
        return ["Its output ends:"] * bool(lines) + [f"  {self.workspace.shown(s)}" for s in lines]

    def _crash(self, status: int) -> Fault:
        if self.workspace.log.stat().st_size >= limits.PROGRAM_BYTES:
            return Fault("What it prints is too large. Does every loop end?")
        output, shown = self.workspace.last_output(), self.workspace.shown
        own = rf'(?m)^  File "({re.escape(str(self.workspace.root))}.*)", line (\d+).*\n(.*)'
        if not (frames := list(re.finditer(own, output))):
            return Fault("\n".join([f"{how_it_ended(status)}.", *self._tail()]), status)
        errors = re.findall(r"(?m)^\S.*", output[frames[-1].end() :]) or [""]
        lines = [f"  {shown(f[1])}, line {f[2]}: {shown(f[3].strip())}" for f in frames[-3:]]
        return Fault("\n".join(["It crashed:", *lines, f"  {shown(errors[0])}"]), lines[-1])

    def transcript(self, run: Run) -> str:
        command = shlex.join([os.path.basename(self.command[0]), *self.command[1:], *run.arguments])
        files = [f"$ cat {name.as_posix()}\n{text}" for name, text in run.files.items()]
        return f"{''.join(files)}$ {command}"

    def kept(self, check: str, run: Run) -> dict[Path, str]:
        """The run's files, and a script that gives them to the student's own copy."""
        home = self.workspace.original / self.folder.relative_to(self.workspace.root)
        words = [str(home / word) if os.path.isfile(home / word) else word for word in self.command]
        folder, labels = self.output.parent.as_posix(), self.output.as_posix()
        steps = [
            f'#!/bin/sh\ncd "$(dirname "$0")" && mkdir -p {folder} && rm -f {labels}',
            f"PYTHONDONTWRITEBYTECODE=1 {shlex.join([*words, *run.arguments])} && cat {labels}\n",
        ]
        return {Path("rerun.sh"): "\n".join(steps), **run.files}

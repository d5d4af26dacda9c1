"""A student's functions, called in a child process."""

import json
import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import mllabs
from mllabs.grading.child.wire import decode
from mllabs.grading.programs.faults import Fault, TooSlow, Unwritten
from mllabs.grading.programs.literals import literal
from mllabs.grading.programs.workspace import Workspace, deadline, end, how_it_ended
from mllabs.support import limits
from mllabs.support.errors import UsageError

# The child's package gets a name of its own, so that it sees no other part of mllabs.
BOOT = """import sys, types
package = sys.modules["_check"] = types.ModuleType("_check")
package.__path__ = [sys.argv.pop()]
from _check.worker import main
main()"""
MOST_SOURCES = 200


class Definition(NamedTuple):
    file: Path
    parameters: list[str]
    required: int  # how many of them have no default
    members: list[str]
    uses: list[str]  # the global names that it reads, itself or through its helpers
    text: str  # with its helpers and constants
    callers: str  # the file's top-level work, with the other functions which that calls


class Functions:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.loaded: dict[str, Definition] = {}
        self.stand_ins: dict[str, Callable[..., Any]] = {}  # they replace the student's own
        self.record = ""  # the code of the last call
        self.unreadable: list[str] = []  # why, for each such file
        self._process: subprocess.Popen[bytes] | None = None

    def outlines(self, beside: tuple[str, ...] = ()) -> dict[Path, dict[str, Any]]:
        """The names in each source file, nearest file first. A chosen file stands alone, but for
        those that the handout puts beside it."""
        files, chosen = self.workspace.files, self.workspace.chosen
        if chosen:
            files = [chosen, *(file for file in files if str(file) in beside and file != chosen)]
        found = {}
        for file in [f for f in files if f.suffix in (".py", ".ipynb")][:MOST_SOURCES]:
            try:
                found[file] = self._request("outline", str(file))
            except Fault as fault:
                cause = str(fault).splitlines()[-1].strip()
                self.unreadable.append(f"{self.workspace.shown(file)} cannot be read ({cause}).")
        return found

    def load(self, file: Path, name: str) -> Definition:
        self.loaded[name] = Definition(file, **self._request("load", str(file), name))
        return self.loaded[name]

    def reseed(self, seed: int) -> None:
        self._request("reseed", seed)

    def run(self, code: str, **values: Any) -> Any:
        """The value of the code's last line, once the named values are set."""
        self.record = "".join(f"{name} = {literal(v)}\n" for name, v in values.items()) + code
        return self._request("run", self.record, list(self.stand_ins))

    def call(self, name: str, **arguments: Any) -> Any:
        """By position. The names are only what a counterexample calls them."""
        return self.run(f"{name}({', '.join(arguments)})", **arguments)

    def _start(self) -> subprocess.Popen[bytes]:
        space = self.workspace
        command = [space.python, "-c", BOOT, str(space.root), str(space.child)]
        try:
            self._process = space.start(command, space.home, piped=True)
            with deadline(self._process, limits.SLOW_PROGRAM_SECONDS):
                self._reply(self._process)
        except (Fault, OSError) as error:
            cause = (space.last_output().strip() or str(error)).splitlines()[-1]
            raise UsageError(f"{space.python} must be Python 3 with numpy: {cause}") from None
        for name, (file, *_) in self.loaded.items():  # after an earlier process was ended
            self._request("load", str(file), name)
        return self._process

    def _request(self, *request: Any) -> Any:
        process = self._process or self._start()
        seconds = limits.PROGRAM_SECONDS if request[0] == "run" else limits.SLOW_PROGRAM_SECONDS
        try:
            with deadline(process, seconds):
                _send(process, request)
                while (reply := self._reply(process))[0] == "call":
                    _send(process, self._stand_in(*reply[1]))
        except TooSlow:
            self.close()
            raise
        if reply[0] == "error":
            raise self._crash(reply[1])
        return reply[1]

    def _stand_in(self, name: str, arguments: list[Any]) -> str:
        try:
            return literal(self.stand_ins[name](*arguments))
        except ArithmeticError, LookupError, TypeError, ValueError:
            return "None"  # these arguments have no right answer

    def _reply(self, process: subprocess.Popen[bytes]) -> tuple[str, Any]:
        assert process.stdout
        line = process.stdout.readline(limits.SUBMISSION_BYTES)
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            kind, value = json.loads(line, object_hook=decode)
            return kind, value
        with suppress(subprocess.TimeoutExpired):
            process.wait(0 if line else 1)
        self.close()
        if line:
            raise Fault("Its result is too large or too strange to read.")
        raise Fault(f"{how_it_ended(process.returncode)}, and returned nothing.")

    def _crash(self, report: dict[str, Any]) -> Fault:
        if report["error"].startswith("NotImplementedError"):
            return Unwritten("Not written yet: it raises NotImplementedError.")
        lines = ["It crashed:", *self._lines(report)]
        kind = str([*report["frames"][-1:], report["error"].partition(":")[0]])
        for reason in report["reasons"]:
            lines += ["That name could not be set:", *self._lines(reason)]
        if "ModuleNotFoundError" in lines[-1]:
            lines.append("Install that package, or name a Python that has it with --python.")
        return Fault("\n".join(lines), kind)

    def _lines(self, report: dict[str, Any]) -> list[str]:
        frames = [f"{file}, line {number}: {text}" for file, number, text in report["frames"]]
        return [
            f"  {self.workspace.shown(line)}" for line in [*dict.fromkeys(frames), report["error"]]
        ]

    def close(self) -> None:
        if process := self._process:
            self._process = None
            end(process)
            for pipe in filter(None, [process.stdin, process.stdout]):
                with suppress(OSError):
                    pipe.close()

    def transcript(self, code: str) -> str:
        return "\n".join(f">>> {line}" for line in code.splitlines())

    def kept(self, check: str, code: str) -> dict[Path, str]:
        """A script that repeats a call on the student's own copy."""
        *steps, last = code.splitlines()
        home = self.workspace.original
        lines = [
            "import sys\n\nimport numpy as np\n",
            f"sys.path.append({str(Path(mllabs.__path__[0]).parent)!r})",
            "from mllabs.grading.child.modules import load\n\nsys.dont_write_bytecode = True",
            *(
                f"{name} = load({str(home / file)!r}, {name!r})"
                for name, (file, *_) in self.loaded.items()
                if f"{name}(" in code
            ),
            *steps,
            f"result = {last}\nprint(result)\n",
        ]
        return {Path(f"rerun_{check}.py"): "\n".join(lines)}


def _send(process: subprocess.Popen[bytes], value: Any) -> None:
    assert process.stdin
    with suppress(OSError, ValueError):  # it has ended, as reading its reply will show
        process.stdin.write(json.dumps(value).encode() + b"\n")
        process.stdin.flush()

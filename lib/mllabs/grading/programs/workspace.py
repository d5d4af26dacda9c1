"""A scratch copy of a student's folder, and processes that run in it within limits."""

import os
import shutil
import signal
import site
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from mllabs.grading import child
from mllabs.grading.programs.faults import TooSlow
from mllabs.support import limits
from mllabs.support.errors import UsageError, printable, quoted

NOT_COPIED = "__pycache__", "__MACOSX", "input", "outputNB", "outputLR"
SHOWN_BYTES = 8000


class Workspace:
    def __init__(
        self,
        path: Path,
        scratch: Path,
        python: str,
        user: str | None,
        stamps: Mapping[Path, tuple[int, ...]],
    ) -> None:
        self.original = Path(os.path.abspath(path if path.is_dir() else path.parent))
        self.chosen = None if path.is_dir() else Path(path.name)
        self.python, self.account = python, account(user) if user else None
        self.stamps = stamps  # greater for a later file, if that is known
        self.notes: list[str] = []
        self.scratch = scratch.resolve()
        self.log, self.home = self.scratch / "output.txt", self.scratch / "home"
        (root := self.home / "work").mkdir(parents=True)
        self.root, self.files = root, self._copy(root)
        # The child gets a copy of its own code, since the rest of mllabs may be closed to it.
        self.child = shutil.copytree(child.__path__[0], self.scratch / "child")
        if self.account:
            self.scratch.chmod(0o711)
            for place in (
                place for top in (self.home, self.child) for place in [top, *top.rglob("*")]
            ):
                os.chown(place, *self.account)

    def _copy(self, root: Path) -> list[Path]:
        """Links become plain files, so that nothing written here reaches the original."""
        copied, room = [self.chosen] if self.chosen else [], limits.PROGRAM_BYTES
        for name in islice(_nearest_first(self.original), limits.PROGRAM_FILES):
            with suppress(OSError):
                if name != self.chosen and (size := (self.original / name).stat().st_size) <= room:
                    room -= size
                    copied.append(name)
        for name in copied:
            with suppress(OSError):
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(self.original / name, root / name)
        return [name for name in copied if (root / name).exists()]

    def choose(self, files: list[Path], what: str, rank: Callable[[Path], Any] = bool) -> Path:
        """Of the files that have it, the best by `rank`, then the latest, then the nearest."""
        least = min(map(rank, files))
        best = [file for file in files if rank(file) == least]
        chosen = max(best, key=lambda file: self.stamps.get(file, ()))
        if len(files) > 1:
            later = all(
                self.stamps.get(chosen, ()) > self.stamps.get(f, ()) for f in files if f != chosen
            )
            which = "the later is checked" if later else "this one is checked"
            self.notes.append(
                f"of {len(files)} files with {what}, {which}: {quoted(chosen.as_posix(), 80)}"
            )
        return chosen

    def start(
        self, command: list[str], folder: Path, piped: bool = False
    ) -> subprocess.Popen[bytes]:
        variables = {
            "PATH": os.pathsep.join([os.path.dirname(self.python), *os.get_exec_path()]),
            "SYSTEMROOT": os.environ.get("SYSTEMROOT", ""),  # Windows starts nothing without it
            "PYTHONUSERBASE": site.getuserbase(),  # where `pip install --user` puts numpy
            "PYTHONHASHSEED": "0",
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONUTF8": "1",
            "LANG": "C.UTF-8",
            "MPLBACKEND": "Agg",  # a window would wait for ever
            **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR"], str(self.home)),
            **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1"),
        }
        user, group = self.account or (None, None)
        with self.log.open("wb") as log:
            return subprocess.Popen(
                command,
                cwd=folder,
                env=variables,
                start_new_session=True,
                user=user,
                group=group,
                extra_groups=[] if self.account else None,
                preexec_fn=None if sys.platform == "win32" else _set_limits,
                stdin=subprocess.PIPE if piped else subprocess.DEVNULL,
                stdout=subprocess.PIPE if piped else log,
                stderr=log,
            )

    @contextmanager
    def as_student(self) -> Iterator[None]:
        """For touching files that the program could have replaced by links to the key."""
        if self.account:
            os.setegid(self.account[1])
            os.seteuid(self.account[0])
        try:
            yield
        finally:
            if self.account:
                os.seteuid(0)
                os.setegid(os.getgid())

    def last_output(self) -> str:
        with suppress(OSError), self.log.open("rb") as log:
            log.seek(max(self.log.stat().st_size - SHOWN_BYTES, 0))
            return log.read(SHOWN_BYTES).decode(errors="replace")
        return ""

    def shown(self, text: object) -> str:
        """A line of the program's own, without the scratch folder's name."""
        return printable(str(text).replace(f"{self.root}{os.sep}", "")[:300])


def account(user: str) -> tuple[int, int]:
    """The ids of an unprivileged user and of its group."""
    if sys.platform == "win32" or os.geteuid():
        raise UsageError("--user needs root, on Linux or macOS")
    import pwd

    with suppress(KeyError):
        if (entry := pwd.getpwnam(user)).pw_uid:
            return entry.pw_uid, entry.pw_gid
    raise UsageError(f"there is no unprivileged user {quoted(user)}")


def check_user(user: str, python: str) -> None:
    """Before any student is blamed for what this user cannot do."""
    uid, gid = account(user)
    with suppress(OSError, subprocess.CalledProcessError):
        command = [python, "-c", "import numpy"]
        subprocess.check_output(
            command, stderr=subprocess.STDOUT, user=uid, group=gid, cwd="/", env={}
        )
        return
    raise UsageError(f"the user {quoted(user)} cannot run {python} with numpy")


def _nearest_first(top: Path) -> Iterator[Path]:
    folders = [top]
    for folder in folders:
        with suppress(OSError):
            for path in sorted(folder.iterdir()):
                if path.name.startswith(".") or path.name in NOT_COPIED:
                    continue
                if os.path.isfile(path):
                    yield path.relative_to(top)
                elif not path.is_symlink() and not os.path.exists(path / "pyvenv.cfg"):
                    folders.append(path)


def _set_limits() -> None:
    import resource

    for kind, most in [
        (resource.RLIMIT_DATA, limits.PROGRAM_MEMORY),
        (resource.RLIMIT_FSIZE, limits.PROGRAM_BYTES),
        (resource.RLIMIT_CPU, 600),  # ends a loop whose checker was killed
        (resource.RLIMIT_CORE, 0),
    ]:
        with suppress(ValueError, OSError):  # it is lower already
            resource.setrlimit(kind, (most, most))


def end(process: subprocess.Popen[bytes]) -> None:
    """The process, and whatever it started."""
    with suppress(OSError):
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


@contextmanager
def deadline(process: subprocess.Popen[bytes], seconds: float) -> Iterator[None]:
    """Ending a late process also ends any wait for it."""
    late = threading.Event()

    def expire() -> None:
        late.set()
        end(process)

    (timer := threading.Timer(seconds, expire)).start()
    try:
        yield
    finally:
        timer.cancel()
        if late.is_set():
            raise TooSlow(seconds) from None


def how_it_ended(status: int) -> str:
    if status >= 0:
        return f"It exited with status {status}"
    return f"The system stopped it ({signal.strsignal(-status)})"

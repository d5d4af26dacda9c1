"""How every command ends: one line for a failure, and never a traceback."""

import atexit
import errno
import gc
import io
import os
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from mllabs.support.errors import DataError, Note, UsageError, printable
from mllabs.support.lazy import advice
from mllabs.support.progress import bars_wanted
from mllabs.support.running import as_command

INTERRUPTED, PIPE_CLOSED = 130, 141  # as shells report SIGINT and SIGPIPE


def run_command(work: Callable[[], int | None], usage: Callable[[], str]) -> int:
    """Run `work`, and return the exit status."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # the same bytes in every locale
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    # A command makes few cycles, and looking for them would take a fifth of a short run.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    bars_wanted.set(sys.stderr is not None and sys.stderr.isatty())
    with as_command(), warnings.catch_warnings():
        warnings.simplefilter("always", Note)
        tell = cache(_tell)  # only once, though each fold would repeat it
        warnings.showwarning = lambda note, *_, **__: tell(f"Note: {printable(str(note))}")
        try:
            status = work() or 0
            print(end="", flush=True)
            return status
        except UsageError as error:
            return _fail(error, 2, usage())
        except KeyboardInterrupt:
            _fail("interrupted", INTERRUPTED)
            os._exit(INTERRUPTED)  # a normal exit would wait for the worker threads
        except (DataError, OSError, ImportError, MemoryError) as error:
            if not _is_closed_pipe(error):
                return _fail(cause_of(error), 1)
            _drop_output()
            return PIPE_CLOSED


def _is_closed_pipe(error: Exception) -> bool:
    """Windows reports one as an invalid argument."""
    is_invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (is_invalid and sys.platform == "win32")


def cause_of(error: Exception) -> str:
    if isinstance(error, ImportError):
        return advice(error)
    if isinstance(error, MemoryError):
        return "there is not enough memory for this job"
    if isinstance(error, OSError):
        return f"{error.filename or 'output'}: {error.strerror or error}"
    return str(error)


def _fail(cause: object, status: int, usage: str = "") -> int:
    try:
        print(end="", flush=True)
    except OSError:
        _drop_output()
    tell_error(cause, usage)
    return status


def tell_error(cause: object, usage: str = "") -> None:
    _tell(f"Error, {printable(str(cause))}\n{usage}".rstrip())


def _drop_output() -> None:
    """Python flushes once more as it exits, and would complain again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _tell(text: str) -> None:
    with suppress(OSError, AttributeError):  # standard error may be closed
        sys.stderr.write(text + "\n")
        sys.stderr.flush()

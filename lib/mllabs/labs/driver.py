"""Runs a lab for a root script or for `mllabs lab`."""

from collections.abc import Collection, Sequence
from importlib import import_module
from typing import Any

from mllabs.labs.lab import Options, Result
from mllabs.reports.console import paragraphs
from mllabs.reports.files import json_text
from mllabs.support.command import run_command
from mllabs.support.errors import UsageError, note, quoted
from mllabs.support.lazy import advice
from mllabs.support.writing import write_files

LABS = "NB", "LR", "spam", "knn", "news", "kmeans", "gmm", "sms", "softmax", "descent"

SEEDED = "LR", "knn", "sms", "softmax", "descent"


def check_options(name: str, arguments: Sequence[str], given: Collection[str]) -> None:
    """An option that would change nothing is refused, so that no one counts on it."""
    lab = lab_name(name)
    reasons = {
        "input": lab == "descent" and "it reads no file",
        "handout": lab != "LR" and "it is for LR alone",
        "row": (lab == "descent" and "it has no rows")
        or ("json" in given and "--json gives every row"),
        "seed": (lab in ("kmeans", "gmm") and "the handout fixes its seeds")
        or (lab == "LR" and "handout" in given and "--handout does not shuffle")
        or (lab == "knn" and len(arguments) == 1 and "only its learning curve is random")
        or (lab not in SEEDED and "it draws nothing at random"),
    }
    for option in given:
        if reason := reasons.get(option):
            raise UsageError(f"--{option} would change nothing in the lab {lab}: {reason}")


def lab_name(name: str) -> str:
    """As LABS spells it."""
    if not (known := [lab for lab in LABS if lab.lower() == name.lower()]):
        raise UsageError(f"there is no lab {quoted(name)}; the labs are {', '.join(LABS)}")
    return known[0]


def lab_module(name: str) -> Any:
    return import_module(f"mllabs.labs.{lab_name(name).lower()}")


def main(name: str, arguments: Sequence[str], options: Options | None = None) -> int:
    def usage() -> str:
        gave_option = any(argument.startswith("--") for argument in arguments)
        hint = f"\nOptions belong to `mllabs lab {name}`; see `mllabs lab --help`."
        return str(lab_module(name).USAGE) + hint * gave_option

    return run_command(lambda: run_lab(name, arguments, options or Options()), usage)


def run_lab(name: str, arguments: Sequence[str], options: Options) -> None:
    result: Result = lab_module(name).run(list(arguments), options)
    text = _printed(result, options)
    files, extras = dict(result.files), result.extra_pictures if options.plot else {}
    for path, draw in {**result.pictures, **extras}.items():
        try:
            files[path] = draw()
        except ImportError as error:
            if options.plot:
                raise
            note(f"a picture is left out, since {advice(error)}")
    # Whoever looks at the steps may well be in the folder of their own answers.
    is_looking = options.trace or options.row or options.json
    kept = [p for p in result.files if is_looking and p.is_file() and p.read_bytes() != files[p]]
    files = {path: content for path, content in files.items() if path not in kept}
    write_files(files.items())
    print(text, flush=True)
    if files:
        note(f"wrote {', '.join(path.as_posix() for path in files)}")
    for path in kept:
        note(f"kept {path.as_posix()}, which differs from this run's: a trace replaces no answer")


def _printed(result: Result, options: Options) -> str:
    trace, row = result.trace, options.row
    if options.json:
        return json_text(trace.numbers(), 1)
    if row is None:
        return paragraphs(trace.steps() if options.trace else "", result.text)
    if row > trace.rows:
        raise UsageError(f"--row is {row}, but there are only {trace.rows} rows")
    return paragraphs(trace.worked(row - 1), result.text)

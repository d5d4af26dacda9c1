"""MLLABS_DATA=FOLDER python3 -m benchmarks [WORD ...] runs the rows whose names have a WORD.

It prints a Markdown table, and exits with 1 if any answers disagree. It needs Linux or macOS.
"""

import json
import os
import platform
import re
import sys
import tempfile
import time
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from benchmarks.processes import output_of
from benchmarks.rows import Command, Row, all_rows, command

PACKAGES = (
    "numpy",
    "scipy",
    "numba",
    "pyarrow",
    "scikit-learn",
    "scikit-learn-intelex",
    "faiss-cpu",
    "pandas",
)
ROUNDS, ROUND_SECONDS = 25, 8


class Run(NamedTuple):
    seconds: float
    megabytes: float
    answer: list[float]


def measure(arguments: Command, folder: Path, cold: bool) -> Run:
    text, seconds, megabytes = output_of(arguments, folder, cold)
    if text.startswith("{"):
        report = json.loads(text)
        return Run(report["seconds"], megabytes, report["answer"])
    return Run(seconds, megabytes, [float(found) for found in re.findall(r"Accuracy: (\S+)", text)])


def race(row: Row, folder: Path) -> dict[str, Run]:
    """Each contender's best run. They take turns, so that a slow spell hits them alike."""
    contenders = {"mllabs": row.ours} | row.peers
    if "sklearnex" in contenders and not version("scikit-learn-intelex"):
        del contenders["sklearnex"]
    runs: dict[str, list[Run]] = {name: [] for name in contenders}
    started = time.monotonic()
    for done in range(ROUNDS):
        if (
            done >= (1 if "benchmarks.fits" in row.ours else 3)
            and time.monotonic() - started > ROUND_SECONDS
        ):
            break
        for name, arguments in contenders.items():
            runs[name].append(measure(arguments, folder, row.cold))
    return {name: min(each) for name, each in runs.items()}


def agree(ours: list[float], theirs: list[float], tolerance: float) -> bool:
    return len(ours) == len(theirs) > 0 and all(
        abs(a - b) <= tolerance * max(1, abs(a)) for a, b in zip(ours, theirs, strict=True)
    )


def version(package: str) -> str | None:
    try:
        return f"{package} {metadata.version(package)}"
    except metadata.PackageNotFoundError:
        return None


def report(row: Row, runs: dict[str, Run]) -> bool:
    ours = runs.pop("mllabs")
    ratio = min(runs.values()).seconds / ours.seconds
    same = all(agree(ours.answer, r.answer, row.tolerance) for r in runs.values())
    peers = "; ".join(
        f"{name} {run.seconds:.3g} s, {run.megabytes:.0f} MB" for name, run in runs.items()
    )
    target = (
        "none"
        if row.target is None
        else f"{row.target:.2g}x" + " **missed**" * (ratio < row.target)
    )
    cells = (
        row.name,
        f"{ours.seconds:.3g} s, {ours.megabytes:.0f} MB",
        peers,
        f"{ratio:.2f}x",
        target,
    )
    print(f"| {' | '.join(cells)}{'' if same else ' **answers differ**'} |", flush=True)
    return same


def main(words: list[str]) -> int:
    if "MLLABS_DATA" not in os.environ:
        raise SystemExit(
            "Set MLLABS_DATA to the folder that holds the courses' input/; see docs/data.md"
        )
    print(f"Python {platform.python_version()}, {', '.join(filter(None, map(version, PACKAGES)))}")
    print(f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores\n")
    print("| work | mllabs | peers | ratio to the fastest | target |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "input").symlink_to(Path(os.environ["MLLABS_DATA"], "input").resolve())
        trace, _, _ = output_of(command("lab", "LR", "phoneme", "0.02", "--json"), folder)
        epochs = len(json.loads(trace)["costs"]) - 1
        rows = [row for row in all_rows(epochs) if any(word in row.name for word in words or [""])]
        if any("evaluate" in row.name for row in rows):
            output_of([sys.executable, "-m", "benchmarks.synthetic"], folder)
        agreements = [report(row, race(row, folder)) for row in rows]
    return 0 if all(agreements) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

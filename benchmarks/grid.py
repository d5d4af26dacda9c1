"""`python3 -m benchmarks.grid [WORD ...]` races every data command on generated files.

It runs the jobs whose names have all the WORDs, and prints a Markdown table with its misses marked,
and a summary. It needs Linux or macOS.
"""

import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from benchmarks.processes import output_of
from benchmarks.rows import Command, command, peer

# Rows, and the shape's other size: columns, an image's side, words in a text, codes or classes.
SHAPES = {
    "tall": [(5000, 20), (50_000, 20)],
    "wide": [(100, 2000), (200, 20_000)],
    "pixels": [(1000, 28), (4000, 16)],
    "sparse": [(2000, 4000), (10_000, 20_000)],
    "titles": [(2000, 4), (10_000, 4)],
    "documents": [(200, 500), (400, 3000)],
    "codes": [(4000, 400), (20_000, 2000)],
    "classes": [(2000, 50), (10_000, 200)],
}
COUNTS = "pixels", "sparse", "titles", "documents"  # multinomial takes no negative number
MOST_MEMORY, SHORT_SECONDS = 1.25, 1.0


class Job(NamedTuple):
    name: str
    ours: Command
    theirs: Command
    needs: str = ""  # the job that writes its model


class Result(NamedTuple):
    seconds: float
    megabytes: float
    answer: float | None  # an accuracy, a mean log-likelihood or minus a distortion


def file_of(shape: str, rows: int, size: int) -> str:
    return f"{shape}-{rows}-{size}.{'arff' if shape == 'sparse' else 'csv'}"


def jobs_on(shape: str, file: str) -> Iterator[Job]:
    def job(name: str, ours: str, theirs: str, needs: str = "") -> Job:
        (script,) = peer("commands", *theirs.format(file).split()).values()
        named = f"{name}, {file}"
        return Job(named, command(*ours.format(file).split()), script, needs and f"{needs}, {file}")

    models = ["nb", *["multinomial"] * (shape in COUNTS), "bernoulli", "logistic", "knn", "auto"]
    yield job("describe", "describe {}", "describe - {}")
    one_hot = " --one-hot" * (shape == "codes")
    yield job(
        f"convert{one_hot}",
        f"convert {{}} ours.{'arff' if shape == 'sparse' else 'tsv'}{one_hot}",
        "convert - {}",
    )
    yield job("split", "split {} " + shape, "split - {}")
    for model in models:
        yield job(f"evaluate {model}", f"evaluate {model} {{}} --folds 5", f"evaluate {model} {{}}")
    if shape == "tall":
        yield job(
            "evaluate knn k=200", "evaluate knn {} --folds 5 --set k=200", "evaluate knn {} 200"
        )
    if SHAPES[shape][0] == tuple(map(int, re.findall(r"\d+", file))):  # it only repeats the above
        yield job("compare", "compare {} --folds 5", f"compare {','.join(models)} {{}}")
    yield job("train logistic", "train logistic {0} -o {0}.model", "train logistic {}")
    yield job(
        "predict", "predict {0}.model {0} -o ours.csv", "predict logistic {}", "train logistic"
    )
    yield job("show", "show {}.model", "show logistic {}", "train logistic")
    yield job("cluster kmeans", "cluster kmeans {} -k 10", "cluster kmeans {} 10")
    if shape not in ("wide", "sparse"):  # neither side has room for their covariances
        yield job("cluster gmm", "cluster gmm {} -k 10", "cluster gmm {} 10")


def measure(arguments: Command, folder: Path) -> Result:
    text, seconds, megabytes = output_of(arguments, folder)
    if not (found := re.search(r"(Accuracy:|distortion|log-likelihood) ([-+.\de]+)", text)):
        return Result(seconds, megabytes, None)
    return Result(seconds, megabytes, float(found[2]) * (-1 if found[1] == "distortion" else 1))


def race(job: Job, folder: Path) -> tuple[Result, Result]:
    """Each side's best run. A short job runs twice, in turns."""
    runs = [[measure(side, folder) for side in (job.ours, job.theirs)]]
    if runs[0][1].seconds < SHORT_SECONDS:
        runs.append([measure(side, folder) for side in (job.ours, job.theirs)])
    ours, theirs = (min(side, key=lambda run: run.seconds) for side in zip(*runs, strict=True))
    return ours, theirs


def falls_short(job: Job, ours: Result, theirs: Result) -> bool:
    """Of the peer's objective, by more than the six digits that are printed."""
    if not job.name.startswith("cluster") or ours.answer is None or theirs.answer is None:
        return False
    return ours.answer < theirs.answer - 1e-5 * abs(theirs.answer)


def line_of(job: Job, ours: Result, theirs: Result) -> str:
    sides = (f"{side.seconds:.2f} s, {side.megabytes:.0f} MB" for side in (ours, theirs))
    answers = ", ".join(f"{side.answer:.6g}" for side in (ours, theirs) if side.answer is not None)
    speed, memory = theirs.seconds / ours.seconds, ours.megabytes / theirs.megabytes
    misses = {"slower": speed < 1, "larger": memory > MOST_MEMORY}
    misses["worse"] = falls_short(job, ours, theirs)
    marks = "".join(f" **{miss}**" for miss, holds in misses.items() if holds)
    return f"| {job.name} | {' | '.join(sides)} | {speed:.2f}x | {memory:.2f} | {answers}{marks} |"


def summary(results: dict[str, tuple[Result, Result]]) -> str:
    """By command, and then of all jobs."""
    lines = ["| command | jobs | geometric mean | slowest | most memory |", "|---|---|---|---|---|"]
    for kind in [*dict.fromkeys(re.split("[ ,]", name)[0] for name in results), ""]:
        pairs = [pair for name, pair in results.items() if name.startswith(kind)]
        speeds = [theirs.seconds / ours.seconds for ours, theirs in pairs]
        memory = max(ours.megabytes / theirs.megabytes for ours, theirs in pairs)
        figures = f"{geometric_mean(speeds):.1f}x | {min(speeds):.2f}x | {memory:.2f}"
        lines.append(f"| {kind or 'all'} | {len(pairs)} | {figures} |")
    return "\n".join(lines)


def main(words: list[str]) -> None:
    print("| job | mllabs | peer | speed | memory | answers |\n|---|---|---|---|---|---|")
    results: dict[str, tuple[Result, Result]] = {}
    with tempfile.TemporaryDirectory() as place:
        folder = Path(place)
        for shape, size in [(name, size) for name, sizes in SHAPES.items() for size in sizes]:
            jobs = list(jobs_on(shape, file := file_of(shape, *size)))
            chosen = [job for job in jobs if all(word in job.name for word in words)]
            if chosen:
                writer = [sys.executable, "-m", "benchmarks.shapes", shape, *map(str, size), file]
                output_of(writer, folder)
            for job in (j for j in jobs if j in chosen or any(j.name == c.needs for c in chosen)):
                results[job.name] = pair = race(job, folder)
                print(line_of(job, *pair), flush=True)
    print(f"\n{summary(results)}" if results else "No job has all those words.")


if __name__ == "__main__":
    main(sys.argv[1:])

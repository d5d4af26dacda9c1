"""Exit 0 if a Naive Bayes program writes allowed labels: python judge.py FOLDER STYLE."""

import contextlib
import io
import os
import random
import runpy
import signal
import sys
import tempfile
from fractions import Fraction
from pathlib import Path


def make_case(seed, numbered, wide):
    """Small skewed tables, where smoothing matters and a value or a class may go unseen."""
    rng = random.Random(seed)
    width = 700 if seed == 0 and wide else rng.randint(1, 5)  # 700 underflows a product
    domains = [rng.sample("abcdefg012", rng.randint(2, 6)) for _ in range(width)]
    classes = [str(k) for k in range(rng.randint(2, 5))]
    if seed % 3 == 1 and not numbered:
        classes = rng.sample(["yes", "no", "maybe", "often", "never"], len(classes))
    domains.append(classes)
    weights = [[rng.random() + 0.05 for _ in domain] for domain in domains]
    columns = list(zip(domains, weights, strict=True))
    train = [[rng.choices(d, w)[0] for d, w in columns] for _ in range(rng.randint(4, 30))]
    test = [[rng.choice(d) for d in domains] for _ in range(5 if width > 5 else 40)]
    return domains, train, test


def write_arff(path, domains, rows):
    names = [f"f{j}" for j in range(len(domains) - 1)] + ["class"]
    lines = ["@relation made"]
    lines += [f"@attribute '{names[j]}' {{ {', '.join(d)}}}" for j, d in enumerate(domains)]
    lines += ["@data", *(",".join(row) for row in rows)]
    Path(path).write_text("\n".join(lines) + "\n")


def best_classes(domains, train, row):
    """Every class with the highest posterior, in exact arithmetic."""
    scores = {}
    for k in domains[-1]:
        own = [r for r in train if r[-1] == k]
        scores[k] = Fraction(len(own) + 1, len(train) + len(domains[-1]))
        for j, value in enumerate(row[:-1]):
            scores[k] *= Fraction(sum(r[j] == value for r in own) + 1, len(own) + len(domains[j]))
    return [k for k in scores if scores[k] == max(scores.values())]


def run(script, name):
    sys.argv = [str(script), name]
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            runpy.run_path(str(script), run_name="__main__")
    except SystemExit as stop:
        if stop.code:
            sys.exit(f"{name}: exited with {stop.code}")
    return Path(f"outputNB/{name}.labels").read_text().splitlines()


def main(folder, style):
    signal.setitimer(signal.ITIMER_VIRTUAL, 10)  # ends a program that never stops
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(folder))
    with tempfile.TemporaryDirectory() as work:
        os.chdir(work)
        os.mkdir("input")
        for seed in range(24):
            # flat needs classes named 0, 1, 2; frames is too slow on the wide table.
            domains, train, test = make_case(seed, numbered=style == "flat", wide=style != "frames")
            write_arff(f"input/case{seed}_train.arff", domains, train)
            write_arff(f"input/case{seed}_test.arff", domains, test)
            labels = run(folder / "run_NB.py", f"case{seed}")
            for row, label in zip(test, labels, strict=True):
                if label not in best_classes(domains, train, row):
                    sys.exit(f"case{seed}: {label} is not a most probable class")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2])

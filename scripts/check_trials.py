"""Measures `mllabs check` on the programs in tests/programs. docs/checking.md has the figures.

python scripts/check_trials.py verdicts [LAB ...]   every program, at twenty seeds
python scripts/check_trials.py examples [LAB ...]   counterexamples, causes and times
python scripts/check_trials.py mutants [LAB ...]    mechanical edits to the right programs
"""

import ast
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from importlib import import_module
from multiprocessing import Pool
from pathlib import Path
from typing import Any

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # there is a process for each core already
ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT / "lib"), str(ROOT / "tests")]

from mllabs.grading.checker import Report, Request, check_program  # noqa: E402

SEEDS, MUTANTS_EACH = 20, 40
SWAPS: dict[type, Any] = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult}
SWAPS |= {ast.Pow: ast.Mult, ast.USub: ast.UAdd, ast.And: ast.Or, ast.Or: ast.And}
SWAPS |= {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.Lt, ast.GtE: ast.Gt}
SWAPS |= {ast.Eq: ast.NotEq, ast.NotEq: ast.Eq}


def edits(node: Any) -> Iterator[Any]:
    """Other operators, and whole numbers off by one, which covers bounds, indices and axes."""
    other = deepcopy(node)
    if swapped := SWAPS.get(type(getattr(node, "op", None))):
        other.op = swapped()
        yield other
    elif isinstance(node, ast.Compare) and (swapped := SWAPS.get(type(node.ops[0]))):
        other.ops[0] = swapped()
        yield other
    elif isinstance(node, ast.Constant) and type(node.value) is int:
        yield from (ast.Constant(node.value + step) for step in (1, -1))
    elif isinstance(node, ast.Call) and ast.unparse(node.func) == "range":
        other.args[-1] = ast.BinOp(node.args[-1], ast.Sub(), ast.Constant(1))
        yield other


def mutated(source: str) -> Iterator[tuple[str, str]]:
    """Each mutant of the source, with what was changed."""
    try:
        nodes: list[Any] = list(ast.walk(ast.parse(source)))
    except SyntaxError:  # a notebook's cell of magic commands
        return
    lines = source.encode().splitlines(True)
    for node in nodes:
        for other in edits(node):
            before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
            after = lines[node.end_lineno - 1][node.end_col_offset :]
            new = ast.unparse(other) if isinstance(node, ast.stmt) else f"({ast.unparse(other)})"
            text = (before + new.encode() + after + b"".join(lines[node.end_lineno :])).decode()
            yield text, text.splitlines()[node.lineno - 1].strip()


def mutants(program: Any) -> list[tuple[str, str, str]]:
    found = []
    for file in sorted(program.folder.iterdir()):
        if file.suffix == ".py":
            found += [(file.name, *mutant) for mutant in mutated(file.read_text("utf-8"))]
        elif file.suffix == ".ipynb":
            notebook = json.loads(file.read_bytes())
            for cell in (cell for cell in notebook["cells"] if cell["cell_type"] == "code"):
                source = cell["source"]
                for cell["source"], change in mutated("".join(source)):
                    found.append((file.name, json.dumps(notebook), change))
                cell["source"] = source
    return random.Random(0).sample(found, min(len(found), MUTANTS_EACH))


def checked(program: Any, folder: Path, seed: int, explains: bool = False) -> Report:
    request = Request(program.lab, folder, sys.executable, seed, None, program.function, explains)
    return check_program(request)


def verdict(program: Any, seed: int) -> tuple[str, str]:
    with tempfile.TemporaryDirectory() as place:
        report = checked(program, program.hand_in(Path(place, "work")), seed)
    passed = all(each.passed for each in report.verdicts)
    kind = f"{'right' if program.is_right else 'wrong'} and {'passed' if passed else 'failed'}"
    return kind, f"{program} at seed {seed}" * (passed != program.is_right)


def example(program: Any) -> tuple[str, str]:
    with tempfile.TemporaryDirectory() as place:
        start = time.perf_counter()
        report = checked(program, program.hand_in(Path(place, "work")), 0, explains=True)
    seconds, failed = time.perf_counter() - start, [v for v in report.verdicts if not v.passed]
    sizes = [int(n) for each in failed for n in re.findall(r"smallest has (\d+)", each.message)]
    causes = [cause for each in failed for cause in each.causes]
    kind = f"{'over' if max(sizes, default=0) > 10 else 'within'} ten, {len(causes)} causes"
    return kind if failed else "passed", f"{program} {seconds:.1f} s {sizes} {causes}"


def mutant(program: Any, file: str, text: str, change: str) -> tuple[str, str]:
    """The lab's judge.py, which knows nothing of the checker, says whether a result changed."""
    with tempfile.TemporaryDirectory() as place:
        (folder := program.hand_in(Path(place, "work"))).joinpath(file).write_text(text, "utf-8")
        caught = not all(each.passed for each in checked(program, folder, 0).verdicts)
        judge = ["timeout", "15", sys.executable, program.folder.with_name("judge.py")]
        done = subprocess.run([*judge, folder, program.name], capture_output=True, cwd=place)
    kind = f"{'changed' if done.returncode else 'unchanged'} and {'caught' if caught else 'passed'}"
    return kind, f"{program}: {change}" * (caught != bool(done.returncode))


def main(trial: str, *labs: str) -> None:
    programs = [p for p in import_module("collection").programs() if p.lab in labs or not labs]
    right = [program for program in programs if not program.bug]
    trials: dict[str, tuple[Any, Any]] = {
        "verdicts": (verdict, ((program, seed) for program in programs for seed in range(SEEDS))),
        "examples": (example, ((program,) for program in programs)),
        "mutants": (mutant, ((program, *each) for program in right for each in mutants(program))),
    }
    work, jobs = trials[trial]
    kinds: Counter[str] = Counter()
    with Pool() as pool:
        for started in [pool.apply_async(work, job) for job in jobs]:
            kind, remark = started.get()
            kinds[kind] += 1
            print(f"{kind}: {remark}\n" * bool(remark), end="", flush=True)
    print(*sorted(kinds.items()), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])

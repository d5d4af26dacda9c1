import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
IRIS = ROOT / "input" / "iris.csv"
EXTRAS = ["numba", "pyarrow", "matplotlib", "threadpoolctl", "tqdm", "sklearn", "pandas"]
TENNIS = """\
Accuracy: 0.928571 (13 out of 14 correct)

  prediction
     0  1
   ------
 0|  4  1
 1|  0  9
"""
ZOO = """\
Accuracy: 0.857143 (30 out of 35 correct)

        prediction
     0  1  2  3  4  5  6
   ---------------------
 0| 13  0  0  1  0  0  0
 1|  0  7  0  0  0  0  0
 2|  0  1  0  0  1  0  0
 3|  0  0  0  4  0  0  0
 4|  0  0  0  0  1  0  0
 5|  0  0  0  0  0  3  0
 6|  0  0  0  0  0  2  2
"""


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    def ok(self):
        assert self.status == 0, self.err
        return self

    @property
    def json(self):
        def refuse(constant):
            raise AssertionError(f"{constant} in JSON")

        return json.loads(self.out, parse_constant=refuse)

    def refused(self, status, *phrases):
        errors = [line for line in self.err.splitlines() if line.startswith("Error, ")]
        assert (self.status, self.out, len(errors)) == (status, "", 1), self
        assert "Traceback" not in self.err
        assert ("Usage: " in self.err) == (status == 2)
        assert all(phrase in errors[0] for phrase in phrases), errors[0]


def environment(without=(), **variables):
    """`without` names packages that the process cannot import."""
    paths = [str(ROOT / "lib")]
    for package in without:
        write(f".hidden/{package}.py", f"raise ModuleNotFoundError('hidden', name={package!r})")
        paths.append(os.path.abspath(".hidden"))
    search = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    return os.environ | {"PYTHONPATH": os.pathsep.join(paths), "PATH": search} | variables


def process(program, *arguments, without=(), before=None, **variables):
    """A root script, or "mllabs", in a process of its own."""
    start = {".py": [sys.executable, ROOT / program], ".sh": [ROOT / program]}
    command = [*start.get(program[-3:], [sys.executable, "-m", program]), *arguments]
    done = subprocess.run(
        list(map(str, command)),
        capture_output=True,
        env=environment(without, **variables),
        preexec_fn=before,
        timeout=600,
    )
    return Outcome(done.returncode, done.stdout.decode(), done.stderr.decode())


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def lines(path):
    return Path(path).read_text(encoding="utf-8").splitlines()


def load_json(path):
    return json.loads(Path(path).read_bytes())


def written_files():
    """Everything below the working folder, but for the input."""
    files = (path for path in Path().rglob("*") if path.is_file())
    return {p.as_posix(): p.read_bytes() for p in files if p.parts[0] not in ("input", ".hidden")}


def blobs(rows=300, width=4, classes=3, seed=0, spread=1.5):
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % classes
    return rng.normal(size=(rows, width)) + spread * rng.normal(size=(classes, width))[y], y


def read_enron(folder, split):
    """A plain line-by-line reading, as the independent answer."""
    documents = []
    for line in lines(Path(folder, f"{split}_features.txt")):
        fields = line.split()
        if len(fields) == 2:
            documents[-1].append((int(fields[0]), int(fields[1])))
        elif line != "#":
            documents.append([])
    return documents, [int(line.split()[1]) for line in lines(Path(folder, f"{split}_labels.txt"))]

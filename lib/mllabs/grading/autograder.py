"""Gradescope's autograder for an assignment, as a zip."""

import io
import json
import os
import shlex
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import mllabs
from mllabs.grading.assignment import Assignment
from mllabs.grading.gradebook import gradescope_failure
from mllabs.support.errors import UsageError
from mllabs.support.running import was_read

REQUIRED = "numpy>=2.5", "scipy>=1.18", "liac-arff==2.5.*"
FOR_LAB = {"LR": ["numba"], "softmax": ["numba"], "descent": ["autograd"]}
FOR_LAB["sms"] = ["snowballstemmer", "simplemma"]
FOR_STUDENTS = "autograd", "matplotlib", "pandas"

SETUP = """#!/usr/bin/env bash
set -euo pipefail
umask 022
top=$(cd "$(dirname "$0")/.." && pwd)
if ! /usr/bin/python3 -m venv "$top/installer"; then
    apt-get update && apt-get install -y python3-venv
    /usr/bin/python3 -m venv "$top/installer"
fi
"$top/installer/bin/pip" install --no-cache-dir uv
# The system's Python may be too old. uv then fetches one, to where any user can run it.
PATH=/usr/local/bin:/usr/bin:/bin UV_PYTHON_INSTALL_DIR="$top/python" \\
    "$top/installer/bin/uv" venv --no-project --python 3.14 "$top/venv"
"$top/venv/bin/python" -m ensurepip --default-pip
"$top/venv/bin/pip" install --no-cache-dir {packages}
"""
RUN = """#!/usr/bin/env bash
# Gradescope runs a copy of this script from the folder above source/.
cd "$(dirname "$0")" && {{ [ -f assignment.toml ] || cd source; }} || exit 1
top=$(dirname "$PWD")
mkdir -p "$top/results"
# Only root may read the key or write the results.
chmod go-rwx . "$top/results" || exit 1
[ ! -f "$top/autograder.zip" ] || chmod go-rwx "$top/autograder.zip"
cp unfinished.json "$top/results/results.json"
export PYTHONPATH="$PWD/lib" OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
"$top/venv/bin/python" -m mllabs grade assignment.toml "$top/submission"{running} \\
    --gradescope "$top/results/results.json"
exit 0  # a wrong submission is a result, not a failure of the autograder
"""


def autograder_zip(assignment: Assignment, path: Path, data: Path) -> bytes:
    """The assignment's labs must have been run by this command, which shows what they read."""
    labs = [lab for part in assignment.files for lab in part.labs]
    if any(lab.options.input != data for lab in labs):
        raise UsageError("give the labs' folder as `input` at the top, and not in a part's lab")
    packages = [*REQUIRED, *(name for lab in labs for name in FOR_LAB.get(lab.lab, []))]
    packages += [*FOR_STUDENTS * bool(assignment.checks), *assignment.settings.get("packages", [])]
    files: dict[str, bytes] = {
        "setup.sh": SETUP.format(packages=shlex.join(["--", *dict.fromkeys(packages)])).encode(),
        "run_autograder": RUN.format(
            running=" --run --user nobody" * bool(assignment.checks)
        ).encode(),
        "unfinished.json": gradescope_failure("it was stopped, as for lack of time or memory"),
    }
    parts = [dict(part) for part in assignment.settings["part"]]
    for number, part in enumerate(parts, 1):
        if "key" in part:
            key = path.parent / part["key"]
            part["key"] = f"key/{number}/{key.resolve().parent.name or 'top'}/{key.name}"
            files[part["key"]] = key.read_bytes()
    files["assignment.toml"] = _toml(assignment.settings, parts).encode()
    files |= {
        f"input/{file.relative_to(data).as_posix()}": file.read_bytes() for file in _read_in(data)
    }
    package = Path(mllabs.__path__[0])
    files |= {
        f"lib/{file.relative_to(package.parent).as_posix()}": file.read_bytes()
        for file in package.rglob("*.py")
    }
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in sorted(files.items()):
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, so that the modes count wherever it is built
            member.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _read_in(folder: Path) -> Iterator[Path]:
    for parent, _, names in os.walk(folder, followlinks=True):
        files = (Path(parent, name) for name in names)
        yield from (file for file in files if file.is_file() and was_read(file.stat()))


def _toml(settings: dict[str, Any], parts: list[dict[str, Any]]) -> str:
    """Every value is text, a number or a switch, which JSON and TOML write alike."""
    top = {"input": "input"} | {name: settings[name] for name in settings.keys() & {"seed"}}
    tables = (
        "".join(f"{k} = {json.dumps(v, ensure_ascii=False)}\n" for k, v in t.items())
        for t in [top, *parts]
    )
    return "\n[[part]]\n".join(tables)

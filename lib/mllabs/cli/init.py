"""mllabs init"""

import os
from argparse import Namespace
from pathlib import Path

from mllabs.cli.parser import Parser
from mllabs.labs.driver import LABS
from mllabs.support.errors import note
from mllabs.support.writing import write_files

PACKAGE = Path(__file__).resolve().parent.parent
SAMPLES = "README.md tennis_* zoo_* phoneme_* iris.csv digits.mat hw4_* mail.* mail/*"
SAMPLES += " example/*.* example/export/*"


def add_arguments(parser: Parser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="files that exist are kept")


def run(options: Namespace) -> None:
    # A wheel carries the files inside the package, and a checkout has them at its root.
    root = PACKAGE / "starter" if (PACKAGE / "starter").is_dir() else PACKAGE.parent.parent
    patterns = ["*.sh", *(f"input/{pattern}" for pattern in SAMPLES.split())]
    files = {path.relative_to(root): path.read_bytes() for p in patterns for path in root.glob(p)}
    template = (root / "run_NB.py").read_bytes()
    files |= {Path(f"run_{lab}.py"): template.replace(b"NB", lab.encode()) for lab in LABS}
    targets = {options.folder / name: content for name, content in files.items()}
    new = {path: content for path, content in targets.items() if not os.path.lexists(path)}
    write_files(new.items())
    for script in (path for path in new if path.suffix == ".sh"):
        mode = script.stat().st_mode
        script.chmod(mode | (mode & 0o444) >> 2)  # whoever may read it may run it
    if len(new) < len(targets):
        note(f"kept the files that were already there: {len(targets) - len(new)}")
    print(f"Wrote {len(new)} files to {options.folder}/. There, try: mllabs lab NB tennis")

"""Running one command and measuring it."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.rows import ROOT, Command


def output_of(arguments: Command, folder: Path, cold: bool = False) -> tuple[str, float, float]:
    """Standard output, wall time and peak memory. This process stays small, since a child's
    peak starts from its parent's."""
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(ROOT / "lib"), str(ROOT)]),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
    }
    (folder / "no_pandas").mkdir(exist_ok=True)
    (folder / "no_pandas" / "pandas.py").write_text("raise ImportError")
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # or every run would compile its imports
    if cold:
        environment["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(dir=folder)
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        child = subprocess.Popen(
            arguments, stdout=output, stderr=subprocess.DEVNULL, cwd=folder, env=environment
        )
        _, child.returncode, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        if child.returncode:
            raise SystemExit(f"failed: {' '.join(arguments)}")
        output.seek(0)
        return output.read(), seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)

"""What a command does to start quickly. The Python interface does none of it."""

import atexit
import gc
import importlib.util
import sys
from threading import Event

from mllabs.support.optional import optional

_in_command = Event()


def shorten_startup() -> None:
    _in_command.set()
    # A command makes few cycles, and looking for them would take a fifth of a short run.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    # Importing scipy touches every name in numpy. These two then take half of its time.
    for name in "f2py", "testing":
        _load_on_first_use("numpy", name)


def _load_on_first_use(package: str, name: str) -> None:
    """The recipe of importlib's documentation for a lazy import."""
    full_name = f"{package}.{name}"
    spec = None if full_name in sys.modules else importlib.util.find_spec(full_name)
    if spec and spec.loader:
        spec.loader = importlib.util.LazyLoader(spec.loader)
        sys.modules[full_name] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        setattr(sys.modules[package], name, module)


def skip_numbas_blas_probe() -> None:
    """numba imports scipy.linalg only to see whether its np.correlate can use BLAS, which takes
    a quarter of the logistic lab's time. Without it, that one function uses a plain loop."""
    probed = "scipy.linalg.cython_blas"
    if _in_command.is_set() and "scipy.linalg" not in sys.modules and probed not in sys.modules:
        sys.modules[probed] = None  # type: ignore[assignment]  # makes its import fail at once
        try:
            optional("numba.np.arraymath")
        finally:
            del sys.modules[probed]

"""What a command does to start quickly. The Python interface does none of it."""

import atexit
import gc
import importlib.util
import sys


def shorten_startup() -> None:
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

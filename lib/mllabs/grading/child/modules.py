"""Modules that run only the statements which the names asked of them need."""

from __future__ import annotations

import sys
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from .source import ASSIGNMENTS, Source, Statement

LOADED: dict[Path, Definitions] = {}
_read_so_far: set[str] = set()


class Definitions:
    def __init__(self, path: Path, module: ModuleType) -> None:
        self.source, self.names = Source(path), vars(module)
        self.failures: dict[str, BaseException] = dict(self.source.unreadable)
        self._done: dict[int, Statement] = {}
        self.names.update(__file__=str(path), __getattr__=self.get)
        LOADED[path] = self
        _read_so_far.update(*(s.reads for s in self.source.statements if s.is_definition))

    def get(self, name: str) -> Any:
        if name == "__all__":  # `import *` brings what the importer's definitions read
            return [each for each in list(_read_so_far) if self._load(each)]
        if self._load(name):
            return self.names[name]
        raise self.failures.get(name) or AttributeError(f"{self.names['__name__']} has no {name}")

    def _load(self, name: str) -> bool:
        if name.startswith("__"):
            return False
        needed = [s for s in self.source.needed([name]) if id(s) not in self._done]
        _read_so_far.update([name], *(statement.reads for statement in needed))
        for statement in needed:
            self._done[id(statement)] = statement
            self._run(statement)
        return name in self.names

    def _run(self, statement: Statement) -> None:
        try:
            exec(statement.code, self.names)
        except (Exception, SystemExit) as error:  # it matters only if the name is then used
            self.failures.update(dict.fromkeys(statement.sets, error))

    def assign_again(self) -> None:
        """So that a generator kept in a constant starts over."""
        for statement in list(self._done.values()):
            if isinstance(statement.node, ASSIGNMENTS):
                self._run(statement)


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        Definitions(Path(self.path), module)


def import_sparingly_below(root: Path) -> None:
    """The student's other files have top-level work too."""

    def finder(entry: str) -> FileFinder:
        if root not in [Path(entry), *Path(entry).parents] or "site-packages" in entry:
            raise ImportError(entry)
        return FileFinder(entry, (_Loader, [".py"]))

    sys.path_hooks.insert(0, finder)
    sys.path.insert(0, str(root))


def definitions(path: Path) -> Definitions:
    if path not in LOADED:
        sys.path.insert(0, str(path.parent))
        module = ModuleType(path.stem)
        sys.modules.setdefault(path.stem, module)
        Definitions(path, module)
    return LOADED[path]


def load(path: str, name: str) -> Any:
    """One function or class of a script or notebook. The files of `--keep` call this."""
    import_sparingly_below(Path(path).parent)
    return definitions(Path(path)).get(name)

"""The top-level statements of a script or notebook, with the names that each sets and reads."""

from __future__ import annotations
import __future__

import ast
import dis
import json
import linecache
import re
from collections.abc import Iterable, Iterator
from importlib.util import decode_source
from pathlib import Path
from types import CodeType
from typing import NamedTuple

DEFINITIONS = ast.FunctionDef, ast.ClassDef
IMPORTS = ast.Import, ast.ImportFrom
ASSIGNMENTS = ast.Assign, ast.AnnAssign, ast.AugAssign
MAGIC = re.compile(r"(?m)^([ \t]*)(?:(?:\w+ *= *)?[%!?][%\w./].*|! .*|[\w.]+\?+ *|pip install .*)$")


class Statement(NamedTuple):
    node: ast.stmt
    code: CodeType
    sets: set[str]  # empty for top-level work, which is never run
    reads: set[str]

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, DEFINITIONS)


class Source:
    def __init__(self, path: Path) -> None:
        self.statements: list[Statement] = []
        self.unreadable: dict[str, SyntaxError] = {}  # by the name that the text would define
        for place, text in _cells(path):
            linecache.cache[place] = len(text), None, text.splitlines(True), place
            try:
                self.statements += [_statement(node, place) for node in _parsed(text, place)]
            except SyntaxError as error:
                names = re.findall(r"(?m)^[ \t]*(?:def|class) +(\w+)", text)
                self.unreadable.update(dict.fromkeys(names, error))

    def setting(self, name: str) -> list[Statement]:
        """Notebooks reuse names for results, so a definition outranks whatever else sets it."""
        found = [s for s in self.statements if name in s.sets]
        if any(s.is_definition for s in found):
            return [s for s in found if s.is_definition or _sets_attribute(s.node)]
        return found

    def needed(self, names: Iterable[str]) -> list[Statement]:
        """The statements that set these names, and those that they need in turn, in file order."""
        waiting, seen, wanted = [*names, "*"], set(), set()
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                for statement in self.setting(name):
                    wanted.add(id(statement))
                    waiting += statement.reads
        return [s for s in self.statements if id(s) in wanted]


def _cells(path: Path) -> Iterator[tuple[str, str]]:
    if path.suffix != ".ipynb":
        yield str(path), decode_source(path.read_bytes())
        return
    for number, cell in enumerate(json.loads(path.read_bytes())["cells"], 1):
        if cell["cell_type"] == "code":
            yield f"{path}, cell {number}", "".join(cell["source"])


def _parsed(text: str, place: str) -> Iterator[ast.stmt]:
    try:
        body = ast.parse(text, place).body
    except SyntaxError:
        if place.endswith(".py"):
            raise
        body = ast.parse(MAGIC.sub(r"\1pass", text), place).body
    for node in body:
        # A function may well read a constant that is set under the guard.
        guard = isinstance(node, ast.If) and "__name__" in ast.dump(node.test)
        for each in node.body if isinstance(node, ast.If) and guard else [node]:
            if isinstance(each, ast.Import):  # one absent package must not take others with it
                yield from (ast.copy_location(ast.Import([alias]), each) for alias in each.names)
            else:
                yield each


def _statement(node: ast.stmt, place: str) -> Statement:
    flags = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    code = compile(ast.Module([node], []), place, "exec", flags, dont_inherit=True)
    return Statement(node, code, _sets(node), set(_reads(code)))


def _sets(node: ast.AST) -> set[str]:
    if isinstance(node, DEFINITIONS):
        return {node.name}
    if isinstance(node, IMPORTS):
        return {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
    if isinstance(node, ASSIGNMENTS):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        return {name for target in targets for name in _roots(target)}
    if isinstance(node, (ast.Try, ast.If)):  # such as an import with a fallback
        parts = [_sets(each) for each in node.body]
        return set().union(*parts) if all(parts) else set()
    return set()


def _sets_attribute(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Attribute)


def _roots(target: ast.AST) -> Iterator[str]:
    """`a, b.c[0] = ...` sets a, and a part of b."""
    if isinstance(target, ast.Name):
        yield target.id
    for part in getattr(target, "elts", None) or filter(None, [getattr(target, "value", None)]):
        yield from _roots(part)


def _reads(code: CodeType) -> Iterator[str]:
    """The compiler knows which names are global, and which only share a global's spelling."""
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield instruction.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _reads(constant)


def text_of(statement: Statement) -> str:
    node, lines = statement.node, linecache.getlines(statement.code.co_filename)
    return "".join(lines[node.lineno - 1 : node.end_lineno])


def is_stub(node: ast.AST) -> bool:
    """Whether a definition holds only what a template gives: a docstring, pass, ... or a raise."""
    if isinstance(node, DEFINITIONS):
        return all(map(is_stub, node.body))
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant)
    if isinstance(node, ast.Return):
        return getattr(node.value, "value", node.value) is None
    return isinstance(node, (ast.Pass, ast.Raise))

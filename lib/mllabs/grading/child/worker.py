"""Answers the checker's requests, one line each way, until its input ends."""

from __future__ import annotations

import ast
import inspect
import json
import os
import random
import sys
import traceback
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from .modules import LOADED, definitions, import_sparingly_below
from .source import DEFINITIONS, Source, is_stub, text_of
from .wire import encode


class Worker:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.names: dict[str, Any] = {"np": np}
        # The student's prints and input() must not touch these two.
        self._requests, self._replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def serve(self) -> None:
        self._send("value", None)
        for line in self._requests:
            action, *arguments = json.loads(line)
            try:
                self._send("value", getattr(self, action)(*arguments))
            except BaseException as error:
                self._send("error", self._described(error))

    def _send(self, kind: str, value: Any) -> None:
        print(json.dumps([kind, encode(value)]), file=self._replies, flush=True)

    def outline(self, file: str) -> dict[str, Any]:
        """What a file defines or imports, without running any of it."""
        source = Source(self.root / file)
        found: dict[str, Any] = {name: {"defined": True} for name in source.unreadable}
        for name in {name for statement in source.statements for name in statement.sets}:
            last = sorted(source.setting(name), key=lambda s: s.is_definition)[-1].node
            found[name] = {"defined": isinstance(last, DEFINITIONS), "stub": is_stub(last)}
            found[name]["class"] = isinstance(last, ast.ClassDef)
            if isinstance(last, ast.FunctionDef):
                found[name]["required"] = len(last.args.args) - len(last.args.defaults)
                found[name]["uses"] = {n for s in source.needed([name]) for n in s.reads} - {name}
        return found

    def load(self, file: str, name: str) -> dict[str, Any]:
        module = definitions(self.root / file)
        self.names[name] = function = module.get(name)
        source = module.source
        own = source.needed([name])
        work = [s for s in source.statements if not s.is_definition]
        work += source.needed(name for statement in work for name in statement.reads)
        parameters = inspect.signature(function).parameters.values()
        plain = [p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
        return {
            "parameters": [p.name for p in plain],
            "required": sum(p.default is p.empty for p in plain),
            "members": [member for member in dir(function) if not member.startswith("_")],
            "uses": {n for s in own for n in (*s.reads, *_attributes(s.node))} - {name},
            "text": "".join(map(text_of, own)),
            "callers": "".join(text_of(s) for s in work if not any(s is o for o in own)),
        }

    def run(self, code: str, borrowed: list[str]) -> Any:
        """The value of the last line. Meanwhile the checker answers for the borrowed functions."""
        *steps, last = ast.parse(code).body
        assert isinstance(last, ast.Expr)
        spaces = [module.names for module in LOADED.values()]
        own = [(space, name, space.get(name)) for space in spaces for name in borrowed]
        try:
            for space, name, _ in own:
                space[name] = self._stand_in(name)
            names = dict(self.names)
            exec(compile(ast.Module(steps, []), "<check>", "exec"), names)
            return eval(compile(ast.Expression(last.value), "<check>", "eval"), names)
        finally:
            for space, name, function in own:
                space[name] = function
                if function is None:
                    del space[name]

    def _stand_in(self, name: str) -> Any:
        def ask(*arguments: Any, **keywords: Any) -> Any:
            self._send("call", [name, [*arguments, *keywords.values()]])
            return eval(json.loads(self._requests.readline()), {"np": np})

        return ask

    def reseed(self, seed: int) -> None:
        """Make even a generator that was given no seed repeat itself."""
        random.seed(seed)
        np.random.seed(seed)
        vars(np.random.bit_generator)["randbits"] = random.getrandbits
        for module in LOADED.values():
            module.assign_again()

    def _described(self, error: BaseException) -> dict[str, Any]:
        """The student's own lines, and the error. A name that never loaded gives its reason."""
        frames = [
            [frame.filename, frame.lineno, frame.line]
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename.startswith(str(self.root))
        ]
        text = f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError):
            frames = [[error.filename, error.lineno, (error.text or "").strip()]]
            text = f"{type(error).__name__}: {error.msg}"
        reasons = [
            self._described(failure)
            for module in LOADED.values()
            for name, failure in module.failures.items()
            if isinstance(error, NameError) and f"'{name}'" in text and failure is not error
        ]
        return {"frames": frames[-3:], "error": text[:500], "reasons": reasons[:1]}


def _attributes(node: ast.AST) -> set[str]:
    return {each.attr for each in ast.walk(node) if isinstance(each, ast.Attribute)}


def main() -> None:
    root = Path(sys.argv.pop())
    worker = Worker(root)
    warnings.simplefilter("ignore")
    sys.path[:] = filter(None, sys.path)
    os.chdir(root)
    import_sparingly_below(root)
    worker.serve()

"""The one function that writes files. An earlier file is never left half replaced."""

import os
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from mllabs.support.errors import UsageError
from mllabs.support.running import was_read

type Content = bytes | Iterable[str]  # or the lines, which need never be in memory together


def write_files(files: Iterable[tuple[Path, Content]]) -> None:
    """Write each beside its place, and move them in only when all are whole."""
    files = list(files)
    _check_places([path for path, _ in files if not _is_stream(path)])
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files:
            try:
                if _is_stream(path):
                    _write(path, content)
                    continue
                target = Path(os.path.realpath(path))
                target.parent.mkdir(parents=True, exist_ok=True)
                draft = target.with_name(f".mllabs-{os.urandom(6).hex()}.tmp")
                drafts[draft] = target
                _write(draft, content)
                if target.exists():
                    draft.chmod(target.stat().st_mode)
            except OSError as error:
                raise OSError(error.errno, f"cannot write it ({error.strerror})", path) from None
        for draft, target in drafts.items():
            draft.replace(target)
    finally:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()


def _write(path: Path, content: Content) -> None:
    if isinstance(content, bytes):
        path.write_bytes(content)
        return
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"{line}\n" for line in content)


def _is_stream(path: Path) -> bool:
    """A device or a pipe cannot be replaced, and loses nothing by being written to."""
    return os.path.exists(path) and not os.path.isfile(path)


def _check_places(paths: list[Path]) -> None:
    """No file that the command read is replaced, and no two outputs share a place."""
    # Letter case is ignored, as the file systems of macOS and Windows ignore it.
    keys = Counter(os.path.realpath(path).casefold() for path in paths)
    for path in paths:
        target = Path(os.path.realpath(path))
        place, *folders = (str(p).casefold() for p in (target, *target.parents))
        if keys[place] > 1 or keys.keys() & folders:
            raise UsageError(f"two outputs would be written to {path}")
        if os.path.isdir(target):
            raise UsageError(f"{path} is a folder")
        with suppress(OSError):  # it is new
            if was_read(status := target.stat()):
                raise UsageError(f"{path} is an input here, and would be overwritten")
            if os.path.samestat(status, os.fstat(1)):
                raise UsageError(f"two outputs would be written to {path}: it is standard output")

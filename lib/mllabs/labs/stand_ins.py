"""Bundled samples that bear the name of a course file, known by their checksums."""

import zlib
from pathlib import Path

from mllabs.support.errors import note

# scripts/make_samples.py prints these, and a test holds them to the files in input/.
CHECKSUMS = {
    "phoneme_train.csv": 3094288659,
    "phoneme_test.csv": 1672709716,
    "hw4_blob.json": 648278904,
    "hw4_circle.json": 2851778447,
}


def checksum(path: Path) -> int:
    with path.open("rb") as file:
        return zlib.crc32(file.read(2**20).replace(b"\r", b""))


def note_stand_ins(*paths: Path) -> None:
    found = [str(p) for p in paths if p.name in CHECKSUMS and checksum(p) == CHECKSUMS[p.name]]
    if found:
        what = "are bundled stand-ins" if len(found) > 1 else "is a bundled stand-in"
        note(f"{' and '.join(found)} {what}, so results differ from those on the course's data")

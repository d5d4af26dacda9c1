"""Each lab on the course's data and on ten times as many rows.

    MLLABS_DATA=FOLDER python3 -m benchmarks.scaling

The larger data repeats the course's rows, with a little noise where exact copies would make the
work easier. MNIST grows in its training rows only.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.processes import output_of
from benchmarks.rows import command

TIMES = 10
CALLS = (
    "NB mushroom",
    "LR phoneme 0.02",
    "spam enron",
    "knn ocr",
    "news news",
    "kmeans",
    "gmm",
    "sms SMSSpamCollection",
    "softmax iris",
)


def enlarge(small: Path, large: Path) -> None:
    import numpy as np
    from scipy import io, sparse

    rng = np.random.default_rng(0)
    (large / "enron").mkdir(parents=True)
    for name in "news.groups", "enron/ind_to_vocab.txt":
        shutil.copyfile(small / name, large / name)
    markers = {"mushroom_*": "@data\n", "iris.csv": "\n", "phoneme_*": "", "SMS*": ""}
    for pattern, marker in markers.items():
        for path in small.glob(pattern):
            text = path.read_text("utf-8").rstrip() + "\n"
            start = text.index(marker) + len(marker)
            (large / path.name).write_text(text[:start] + text[start:] * TIMES, "utf-8")
    for path in small.glob("hw4_*"):
        points = np.tile(json.loads(path.read_bytes()), (TIMES, 1))
        (large / path.name).write_text(json.dumps(rng.normal(points, 0.01).tolist()))
    for split in "train", "val", "sampled_test":
        documents = (small / f"enron/{split}_features.txt").read_text().split("#\n")[:-1] * TIMES
        labels = (small / f"enron/{split}_labels.txt").read_text().split()[1::2] * TIMES
        bodies = (document.partition("\n")[2] for document in documents)
        (large / f"enron/{split}_features.txt").write_text(
            "".join(f"{n}\n{b}#\n" for n, b in enumerate(bodies))
        )
        (large / f"enron/{split}_labels.txt").write_text(
            "".join(f"{n} {y}\n" for n, y in enumerate(labels))
        )
    news, ocr = (io.loadmat(small / name, spmatrix=False) for name in ("news.mat", "ocr.mat"))
    variables = "data", "labels", "testdata", "testlabels"
    stacked = {
        v: (np.vstack if "labels" in v else sparse.vstack)([news[v]] * TIMES) for v in variables
    }
    io.savemat(large / "news.mat", stacked, do_compression=True)
    images = np.vstack(
        [np.roll(ocr["data"], shift, axis=1) for shift in (0, 1, -1, 27, 28, 29, -27, -28, -29, 2)]
    )
    grown = {"data": images, "labels": np.tile(ocr["labels"], (TIMES, 1))}
    io.savemat(large / "ocr.mat", {v: ocr[v] for v in variables} | grown, do_compression=True)


def main() -> None:
    small = Path(os.environ["MLLABS_DATA"], "input").resolve()
    print("| lab | course size | ten times |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        output_of([sys.executable, "-m", "benchmarks.scaling", str(small), "large"], folder)
        for call in CALLS:
            cells = []
            for source in str(small), "large":
                arguments = command("lab", *call.split(), "--input", source)
                seconds, megabytes = min(output_of(arguments, folder)[1:] for _ in range(2))
                cells.append(f"{seconds:.2f} s, {megabytes:.0f} MB")
            print(f"| `{call}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:]:  # in a process of its own, whose memory is not counted
        enlarge(*map(Path, sys.argv[1:]))
    else:
        main()

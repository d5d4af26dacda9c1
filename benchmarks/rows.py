"""The benchmark's rows: what runs, beside what, and how much faster it should be."""

import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
Command = list[str]


class Row(NamedTuple):
    name: str
    ours: Command
    peers: dict[str, Command]  # the fastest of them sets the ratio
    target: float | None
    tolerance: float = 1e-6  # on the answers
    cold: bool = False  # numba starts with an empty cache


def script(name: str, *arguments: str) -> Command:
    return [sys.executable, str(ROOT / name), *arguments]


def command(*arguments: str) -> Command:
    return [sys.executable, "-m", "mllabs", *arguments]


def peer(name: str, *arguments: str) -> dict[str, Command]:
    """scikit-learn loads pandas wherever it is installed, so peers that need none do not see it."""
    needs_pandas = any(word.endswith(".csv") or word == "describe" for word in arguments)
    hide = "" if needs_pandas else "sys.path.insert(0, 'no_pandas'); "
    program = f"import sys; {hide}import benchmarks.peers.{name}"
    return {"scikit-learn script": [sys.executable, "-c", program, *arguments]}


def fit(name: str, work: str, target: float, *peers: str, tolerance: float = 1e-6) -> Row:
    def contender(who: str) -> Command:
        return [sys.executable, "-m", "benchmarks.fits", work, who]

    return Row(
        name,
        contender("mllabs"),
        {p: contender(p) for p in peers or ["scikit-learn"]},
        target,
        tolerance,
    )


def all_rows(final_epochs: int) -> list[Row]:
    handout, sgd = (
        command("lab", "LR", "phoneme", "0.02", "--handout"),
        peer("sgd", "2734", "--handout"),
    )
    alphas = "1e-8", "1e-7", "1e-6", "1e-5", "1e-4"
    # Where the two sides draw other folds or shuffles, or treat log 0 differently, accuracies
    # are only near each other.
    return [
        Row("zoo, whole process", script("run_NB.py", "zoo"), peer("categorical", "zoo"), 2),
        Row("phoneme --handout, whole process", handout, sgd, 2),
        Row("phoneme --handout, first run", handout, sgd, None, cold=True),
        Row(
            "phoneme, whole process",
            script("run_LR.py", "phoneme", "0.02"),
            peer("sgd", str(final_epochs)),
            2,
            0.03,
        ),
        Row("nb1.sh, whole process", [str(ROOT / "nb1.sh")], peer("enron"), 2, 0.01),
        Row("nb2.sh, whole process", [str(ROOT / "nb2.sh")], peer("enron", *alphas), 2),
        Row("newsgroups, whole process", script("run_news.py", "news"), peer("matlab", "news"), 2),
        Row("MNIST, whole process", script("run_knn.py", "ocr"), peer("matlab", "ocr"), 2),
        fit("MNIST 1-NN, libraries", "mnist", 5, "scikit-learn", "sklearnex", "faiss"),
        fit("MNIST 1-NN, float32 product", "mnist", 3, "product"),
        fit("5-NN, nothing to prune", "unprunable", 1.5),
        Row(
            "evaluate knn, 200,000 by 3",
            command("evaluate", "knn", "narrow.csv"),
            peer("evaluate", "knn", "narrow.csv"),
            1,
            0.005,
        ),
        fit("categorical Naive Bayes", "categorical", 10),
        fit("Gaussian Naive Bayes", "gaussian", 5),
        fit("sparse Naive Bayes", "sparse", 2),
        fit("SGD, 20 epochs", "sgd", 2, tolerance=0.005),
        fit("converged logistic", "logistic", 2, "lbfgs", "newton-cholesky"),
        fit("converged softmax", "softmax", 2, "lbfgs", "newton-cholesky"),
        fit("k-means, 100 iterations", "kmeans", 2, "lloyd", "elkan"),
        fit("mixture, 20 iterations", "mixture", 2),
        fit("softmax grid", "softmax-grid", 10, "one fit at a time"),
        fit("SMS selection", "sms-selection", 10, "one fit at a time"),
        *(
            Row(
                f"evaluate nb, {size}",
                command("evaluate", "nb", file),
                peer("evaluate", "nb", file),
                2,
                0.001,
            )
            for size, file in (("100 MB CSV", "large.csv"), ("million-row ARFF", "large.arff"))
        ),
        *(
            fit(f"one example, {kind}", f"one-{kind}", 5)
            for kind in ("categorical", "gaussian", "sparse", "logistic", "knn")
        ),
    ]
